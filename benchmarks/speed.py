"""ufer's speed against baselines, as a Markdown table. Both sides are measured in this run.

Each measurement has a new process, so no cache has seen its text.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections import deque
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import common
import ctranslate2
import httpx
import tokenizers

import ufer
from ufer.corpus import read_pairs
from ufer.models.checkpoint import Checkpoint
from ufer.models.hardware import get_batch_token_count, get_core_count, get_inference_options
from ufer.runtime.files import write_lines

RELEASE_0_3_0 = "4bf2030"
WARM_UP_LINE_COUNT = 20
MODEL_OPTIONS = ("--model", common.SMALL)


def run_in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as executor:  # spawns, and does not fork
        return executor.submit(function, *arguments).result()


def format_row(work, seconds, baseline, baseline_seconds, target):
    digits = 1 if baseline_seconds >= 10 else 2
    return (
        f"| {work} | {seconds:.{digits}f} s | {baseline} | {baseline_seconds:.{digits}f} s "
        f"| {seconds / baseline_seconds:.2f} | {target} |"
    )


def record_retries(translator):
    """Return a list that gets the seconds of each `decode` but the first of each `draft`."""
    retry_seconds, draft, decode = [], translator.draft, translator.decode
    is_first_call = True

    def timed_draft(*arguments, **options):
        nonlocal is_first_call
        is_first_call = True
        return draft(*arguments, **options)

    def timed_decode(*arguments, **options):
        nonlocal is_first_call
        outputs, seconds = common.timed(lambda: decode(*arguments, **options))
        retry_seconds.append(0 if is_first_call else seconds)
        is_first_call = False
        return outputs

    translator.draft, translator.decode = timed_draft, timed_decode
    return retry_seconds


def time_method(name, pairs, warm_up_pairs):
    """Return the seconds of a method on `pairs`, those of its retries, and the peak MB."""
    engine = ufer.Ufer(model=common.SMALL)
    method = {
        "plain": lambda rows: engine.translate_lines([row[0] for row in rows], plain=True),
        "translate": lambda rows: engine.translate_lines([row[0] for row in rows]),
        "check": engine.check_pairs,
        "hints": lambda rows: engine.hints_of_lines([row[0] for row in rows]),
    }[name]
    deque(method(warm_up_pairs), 0)
    retry_seconds = record_retries(engine.translator) if name == "plain" else []
    _, seconds = common.timed(lambda: deque(method(pairs), 0))
    return seconds, sum(retry_seconds), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def load_ctranslate2(threads_per_batch, batch_token_count):
    """Return a function that translates lines with nothing but CTranslate2 and a tokenizer."""
    checkpoint = Checkpoint(common.SMALL)
    tokenizer = tokenizers.Tokenizer.from_file(str(checkpoint.directory / "tokenizer.json"))
    threads = {
        "inter_threads": get_core_count() // threads_per_batch,
        "intra_threads": threads_per_batch,
    }
    model = ctranslate2.Translator(checkpoint.convert_cached(), **get_inference_options() | threads)

    def translate(lines):
        encodings = tokenizer.encode_batch([f"translate English to German: {x}" for x in lines])
        results = model.translate_batch(
            [list(map(tokenizer.id_to_token, encoding.ids)) for encoding in encodings],
            beam_size=1,
            max_batch_size=batch_token_count,
            batch_type="tokens",
        )
        return [tokenizer.decoder.decode(result.hypotheses[0]) for result in results]

    translate(["The model is loaded."])
    return translate


def time_ctranslate2(lines, threads_per_batch, batch_token_count):
    translate = load_ctranslate2(threads_per_batch, batch_token_count)
    return common.timed(lambda: translate(lines))[1]


def measure_throughput(data, line_count):
    pairs = list(read_pairs(data / "news.en-de.tsv"))
    pairs, warm_up_pairs = pairs[:-WARM_UP_LINE_COUNT][:line_count], pairs[-WARM_UP_LINE_COUNT:]
    lines = [source for source, _ in pairs]
    baseline, retry_seconds, _ = run_in_new_process(time_method, "plain", pairs, warm_up_pairs)
    for name, target in (("translate", "2"), ("check", "1"), ("hints", "1")):
        seconds, _, peak_mb = run_in_new_process(time_method, name, pairs, warm_up_pairs)
        work = f"`{name}`, {len(lines):,} news lines ({peak_mb:,} MB)"
        yield format_row(work, seconds, "`translate --plain`", baseline, target)
    size = get_batch_token_count()
    candidates = {(1, size), (1, 2 * size), (1, 4 * size), (get_core_count(), 4 * size)}
    sample = lines[: len(lines) // 4 + 1]
    settings = min(candidates, key=lambda row: run_in_new_process(time_ctranslate2, sample, *row))
    yield format_row(
        f"`translate --plain`, less {retry_seconds:.1f} s of retries",
        baseline - retry_seconds,
        "CTranslate2 alone (`intra_threads={}`, batches of {:,} tokens)".format(*settings),
        run_in_new_process(time_ctranslate2, lines, *settings),
        "1.1",
    )


def time_command(sentences, options, environment):
    """Return the median seconds of `translate`. The first sentence only fills the caches."""
    with tempfile.TemporaryDirectory() as directory:
        path, times = Path(directory, "sentence.txt"), []
        for sentence in sentences:
            write_lines(path, [sentence])
            arguments = ["translate", path, *MODEL_OPTIONS, *options]
            times.append(common.measure_command(arguments, environment)[0])
    return median(times[1:])


def measure_startup(data, line_count):
    sentences = common.news(data, "de")[0][-104:-100]
    with tempfile.TemporaryDirectory() as directory:
        archive = subprocess.check_output(
            ["git", "archive", RELEASE_0_3_0, "src"], cwd=Path(__file__).parent.parent
        )
        subprocess.run(["tar", "-x", "-C", directory], input=archive, check=True)
        # Both sides get bytecode files, as a package that pip has installed does.
        environment = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": f"{directory}/bytecode",
        }
        old_environment = environment | {"PYTHONPATH": f"{directory}/src"}
        baseline = time_command(sentences, ["--plain"], old_environment)
        for name, options in (("translate", []), ("translate --plain", ["--plain"])):
            seconds = time_command(sentences, options, environment)
            work = f"`{name}` on one sentence, loading included"
            yield format_row(work, seconds, "`--plain` in 0.3.0", baseline, "1")


def time_single_sentences(sentences):
    """Return CTranslate2's median seconds for a sentence, with its best number of threads."""
    translators = [load_ctranslate2(count, 0) for count in {1, get_core_count()}]
    return min(
        median(common.timed(lambda t=translate, s=sentence: t([s]))[1] for sentence in sentences)
        for translate in translators
    )


def measure_http(data, line_count):
    sentences = common.news(data, "de")[0][-100:-80]
    command = [sys.executable, "-m", "ufer", "-q", "serve", "--port", "0", *MODEL_OPTIONS]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(line for line in server.stderr if line.startswith("Listening")).split()[-1]
            with httpx.Client(base_url=url, timeout=300) as client:

                def time_request(sentence):
                    body = {"q": sentence, "source": "en", "target": "de"}
                    response = client.post("translate", json=body).raise_for_status()
                    return response.elapsed.total_seconds()

                seconds = median(map(time_request, sentences))
        finally:
            server.terminate()
    baseline = run_in_new_process(time_single_sentences, sentences)
    work = f"A news sentence over HTTP, the median of {len(sentences)}"
    yield format_row(work, seconds, "CTranslate2 alone", baseline, "0.2 s")


def measure_scaling(data, line_count):
    """The lines are short, so that 20,000 take minutes. The smaller text is every tenth of them."""
    sources = (source for source, _ in read_pairs(data / "parallel.en-de.tsv.gz"))
    lines = list(dict.fromkeys(line for line in sources if len(line) <= 40))
    lines = lines[:: max(1, len(lines) // (20 * line_count))][: 20 * line_count]
    cells = []
    with tempfile.TemporaryDirectory() as directory:
        for text in (lines, lines[::10]):
            write_lines(path := Path(directory, "text.txt"), text)
            seconds, peak_mb = common.measure_command(["translate", path, *MODEL_OPTIONS])
            cells += [f"{len(text):,} short lines ({peak_mb:,} MB)", seconds]
    yield format_row(f"`translate`, {cells[0]}", *cells[1:], "10, and 1,200 MB")


PARTS = {
    "throughput": measure_throughput,
    "startup": measure_startup,
    "http": measure_http,
    "scaling": measure_scaling,
}


def main():
    parser = common.parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="the default is all")
    parser.add_argument(
        "--lines", type=int, default=1000, help="of news; scaling takes 2 and 20 times as many"
    )
    arguments = parser.parse_args()
    warm_up_pairs = list(read_pairs(arguments.data / "news.en-de.tsv"))[-WARM_UP_LINE_COUNT:]
    run_in_new_process(time_method, "translate", [], warm_up_pairs)  # converts the models
    print(f"{common.SMALL} on {get_core_count()} threads\n")
    print("| Work | Time | Against | Its time | Ratio | Target |\n|---|--:|---|--:|--:|--:|")
    for name in arguments.parts or PARTS:
        for row in PARTS[name](arguments.data, arguments.lines):
            print(row, flush=True)


if __name__ == "__main__":
    main()
