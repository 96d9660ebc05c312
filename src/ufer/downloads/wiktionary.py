"""Wiktionary's translation tables, downloaded on first use from a pinned commit."""

import hashlib
from pathlib import Path

from ufer.downloads import storage
from ufer.downloads.fetch import open_download, resolve_mirror
from ufer.runtime.errors import UferError
from ufer.text.languages import Language

_URL = (
    "https://raw.githubusercontent.com/open-dsl-dict/wiktionary-dict/"
    "74c2c11f3398606ef334dd6d0d3ecb9555a44faf/src/{}"
)
# For each language code, the code in the file's name and the file's SHA-256.
TABLES = {
    "ar": ("arb", "6852029e470a4dfe77e01fa68140738c17faa04a2af98c1e47fc99f276bf9288"),
    "bg": ("bg", "75a0277c4e1a8c22b898b46ce550523b90835b861a24bcb664de750bfcfe0998"),
    "ca": ("ca", "a18706afbab82d69092281b45864a85a6da5288cf9b944d7ad9f5d8b79334673"),
    "zh": ("cmn", "aef252b9ef75d6fb09b4de56d0076dcbf5c05ab87cca95030381988ba8e92e21"),
    "cs": ("cs", "6d51bba3f4e047ba5d0e6d89a209de6687d24fe6282d290a4b7401d1861d93cf"),
    "da": ("da", "2e19a5eb3351987e83a610bf3efe6334b3bcb0ef3c0bd44a738b0ad0fed71d99"),
    "el": ("el", "a97ac503bf8882450a173f021fad486259c979eea86f8dc2c11647a8800e0ba6"),
    "fa": ("fa", "617550b3dfd83921a30290e235a9a678a136ecf7c2bd7b4e08cbc871766a34c6"),
    "he": ("he", "fc561eda93c981c56a62821f4a1670d6267639f743fbc78134afa99971f13b78"),
    "hi": ("hi", "c5f435715b9235cf36e3bde9d97789d104ddf1e2a997bc80c0cfb336d91f43e6"),
    "hu": ("hu", "eb7251f80761d0b7cbc8201b662ed03ba2152187c3a7c5bc752810d6b32c04ba"),
    "id": ("id", "17a9a2d08f5dcfb0563d7236e3b39db735a79792758e2f77c4970f260dd60a06"),
    "it": ("it", "8274e7af607c10b0f605d9db2e16205ca905d7ce63a9957464327d1f7f758dd1"),
    "ja": ("ja", "400c2323cf3ddcf92f0f7ab0149d518cce1da2eb24e7a8d03ebc6535d0270e00"),
    "ms": ("ms", "f93f6e96917eae0dce3ccbe1e37f819951a0904501bdbc7ad544b768c8628412"),
    "nl": ("nl", "6cf56afc1a5053d89ca9fce13b33d8bbc355d52467d531d35e75e89879944bea"),
    "nb": ("no", "7ff598672107ee522fb822a62b7ec8f956adf14ef1e311610651f8b46b6280af"),
    "pl": ("pl", "d97939e96693aee22aa2c30ec64c7d3cb418a9e77e3935142f76c1db23bbc36d"),
    "pt": ("pt", "6c380157ad4382ec96b84ee3502d0e641dcc49343fe2dae9f2f43256a2a91b92"),
    "ro": ("ro", "56781deb1b073c2467bd3988cabe4a7df5c3f7599a7af06372f0e2d2bfef844b"),
    "sv": ("sv", "8e9d1eef959af452d24a7dfd90719663d85d9be8b11e36498da357cf1a89a840"),
    "tr": ("tr", "c9ff3f9e73dab2012489e047cecbed3d8860ab5ac10535a9806e43c8b52f9474"),
}


def fetch_wiktionary_table(language: Language, mirror: str | None = None) -> Path:
    """Return the table from English into `language`, downloading it unless the cache has it."""
    if language.code not in TABLES:
        raise UferError(f"ufer knows no table of Wiktionary's for {language.name}")
    code, checksum = TABLES[language.code]
    path = storage.get_download_directory() / f"en-{code}-enwiktionary.txt"
    if not path.exists():
        url = resolve_mirror(_URL.format(path.name), mirror)
        with open_download(url, path) as (response, temporary_path):
            data = response.read()
            if hashlib.sha256(data).hexdigest() != checksum:
                raise UferError(f"{url}: its SHA-256 is not the expected {checksum}")
            temporary_path.write_bytes(data)
    return path
