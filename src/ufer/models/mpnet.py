"""A loader of MPNet for CTranslate2's converter, so that it runs in int8 like BERT.

MPNet is BERT with T5's relative attention bias. CTranslate2 drops absolute positions from a model
with that bias, so they go in as token types instead.
"""

from typing import Any

import numpy as np
from ctranslate2.converters import utils
from ctranslate2.converters.transformers import BertLoader, register_loader
from ctranslate2.specs import common_spec, transformer_spec

_MAX_DISTANCE = 128  # fixed in transformers' MPNetEncoder


@register_loader("MPNetConfig")
class MPNetLoader(BertLoader):  # type: ignore[misc]
    architecture_name = "MPNetModel"

    def get_model_spec(self, model: Any) -> Any:
        encoder = transformer_spec.TransformerEncoderSpec(
            model.config.num_hidden_layers,
            model.config.num_attention_heads,
            pre_norm=False,
            activation=common_spec.Activation.GELU,
            layernorm_embedding=True,
            num_source_embeddings=2,
            embeddings_merge=common_spec.EmbeddingsMerge.ADD,
            relative_attention_bias=True,
        )
        encoder.scale_embeddings = False
        embeddings = model.embeddings
        self.set_embeddings(encoder.embeddings[0], embeddings.word_embeddings)
        first = embeddings.padding_idx + 1
        encoder.embeddings[1].weight = embeddings.position_embeddings.weight[first:]
        self.set_layer_norm(encoder.layernorm_embedding, embeddings.LayerNorm)
        for spec, layer in zip(encoder.layer, model.encoder.layer, strict=True):
            attention, original = spec.self_attention, layer.attention.attn
            parts = [common_spec.LinearSpec() for _ in "qkv"]
            for part, name in zip(parts, "qkv", strict=True):
                self.set_linear(part, getattr(original, name))
            utils.fuse_linear(attention.linear[0], parts)
            self.set_linear(attention.linear[1], original.o)
            attention.relative_attention_bias = model.encoder.relative_attention_bias.weight
            attention.relative_attention_max_distance = np.int32(_MAX_DISTANCE)
            self.set_layer_norm(attention.layer_norm, layer.attention.LayerNorm)
            self.set_linear(spec.ffn.linear_0, layer.intermediate.dense)
            self.set_linear(spec.ffn.linear_1, layer.output.dense)
            self.set_layer_norm(spec.ffn.layer_norm, layer.output.LayerNorm)
        return transformer_spec.TransformerEncoderModelSpec(encoder)
