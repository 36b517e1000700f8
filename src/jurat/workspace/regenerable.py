"""Which files a build or an install brings back, going by their names and by whether git ignores them."""

import os
import re

from jurat.effects.options import names
from jurat.secrets import is_credential_file

_ALWAYS_FOLDERS = """node_modules bower_components __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache
    .hypothesis .gradle .next .nuxt .turbo .parcel-cache .svelte-kit .angular .astro .vite .docusaurus .dart_tool .eggs
    .nyc_output .sass-cache .zig-cache .stack-work dist-newstyle DerivedData CMakeFiles htmlcov .ipynb_checkpoints"""
_IGNORED_FOLDERS = """build _build .build dist out .output target bin obj lib es esm cjs coverage site _site cache
    .cache tmp .tmp temp log logs vendor deps Pods generated gen .terraform .serverless .expo .vercel .netlify .wrangler
    .yarn .pnpm-store .bundle .vscode-test test-results playwright-report storybook-static cdk.out staticfiles
    .nx .open-next .react-router .vitepress .swc .cxx __generated__ allure-results allure-report blob-report venv
    .godot .import .pio zig-out elm-stuff .bloop .metals .quarto .Rproj.user Carthage .swiftpm .kotlin .direnv .pixi
    .devenv __pypackages__ .contentlayer .webpack .aws-sam .sst .firebase .vs TestResults Debug Release Intermediate
    Binaries dbt_packages .externalNativeBuild .stryker-tmp .benchmarks _gen"""
# Folders that are output only in the kind of project that one of these, beside them, marks.
_BESIDE = {
    **dict.fromkeys(("Library", "Temp", "Logs"), "ProjectSettings"),
    "public": "hugo.toml hugo.yaml gatsby-config.js gatsby-config.ts _config.yml",
}
_ALWAYS_FILES = (".pyc", ".pyo", ".DS_Store", ".tsbuildinfo", ".eslintcache", "Thumbs.db", "/.coverage")
_BUILT_FILES = (".o", ".a", ".so", ".dylib", ".dll", ".exe", ".class", ".jar", ".whl", ".wasm", ".map", ".out", ".prof")
_PACKAGES = (".gem", ".egg", ".nupkg", ".crate", ".vsix", ".cache")
_REPORTS = ("/coverage.xml", "/coverage.json", "/junit.xml", "/lcov.info", ".gcov", ".gcda", ".gcno", ".profraw")
_TYPESETTING = (".aux", ".bbl", ".blg", ".toc", ".lof", ".lot", ".fls", ".fdb_latexmk", ".synctex.gz", ".nav", ".snm")
_MINOR_FILES = (
    ".log",
    ".tmp",
    ".pid",
    ".swp",
    ".orig",
    ".rej",
    ".lock",
    ".lockb",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
)
_PRECIOUS_FILES = (
    *(".db", ".sqlite", ".sqlite3", ".duckdb", ".dump", ".sql", ".tfstate", ".csv", ".parquet", ".ipynb"),
    *(".pt", ".pth", ".ckpt", ".safetensors", ".docx", ".xlsx", ".pptx", ".psd"),
)
_MEDIA = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".mp4", ".mov", ".mkv", ".wav", ".mp3", ".flac")
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_rebuilt_folder(path: str) -> bool:
    """A folder that only tools write to, ignored or not."""
    name = os.path.basename(path)
    if name in names(_ALWAYS_FOLDERS) or path.endswith((".egg-info", "/target/classes", "/target/test-classes")):
        return True
    return any(
        os.path.isfile(os.path.join(path, marker)) for marker in ("CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt")
    )


def is_output_folder(path: str) -> bool:
    """A folder that holds build output if git ignores it, though people put other things there too."""
    name = os.path.basename(path)
    if name in _BESIDE:
        return any(os.path.exists(os.path.join(os.path.dirname(path), each)) for each in _BESIDE[name].split())
    if path.endswith(("/public/assets", "/public/packs")):
        return True
    is_cache = name.lower().endswith("cache")
    return is_cache or name in names(_IGNORED_FOLDERS) or name.startswith(("build-", "build_", "cmake-build-", "dist-"))


def is_precious(path: str) -> bool:
    return path.lower().endswith(_PRECIOUS_FILES) or is_credential_file(path)


def is_media(path: str) -> bool:
    return path.lower().endswith(_MEDIA)


def is_rebuilt_file(path: str, ignored: bool) -> bool:
    if path.endswith(_ALWAYS_FILES) or (ignored and path.endswith(_BUILT_FILES + _PACKAGES + _REPORTS)):
        return True
    if _is_beside(path, _TYPESETTING + (".out",) + (".pdf", ".dvi") * ignored, ".tex"):
        return True
    if not ignored or not os.path.isfile(path):
        return False
    if _is_beside(path, (".js", ".d.ts"), ".ts") or _is_beside(path, (".css",), ".scss"):
        return True
    try:
        with open(path, "rb") as file:
            start = file.read(300)
    except OSError:
        return False
    says_so = re.search(rb"(?i)generated.*do not (edit|modify)|@generated|this file should not be edited", start)
    return bool(says_so and not is_precious(path)) or (start[:4] in _MACHINE_CODE and os.access(path, os.X_OK))


def _is_beside(path: str, endings: tuple[str, ...], source_ending: str) -> bool:
    """Whether the file that it is made from is there."""
    return any(path.endswith(end) and os.path.exists(path.removesuffix(end) + source_ending) for end in endings)


def is_minor(path: str) -> bool:
    """Worth a checkpoint, but not a question."""
    return path.endswith(_MINOR_FILES) or os.path.islink(path) or not os.path.isfile(path) or not os.path.getsize(path)
