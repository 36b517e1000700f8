"""Who can answer, within which limits, and which of them the user chose."""

import os
import sys
from typing import Literal, NamedTuple, Unpack

from jurat.config import load_config
from jurat.config.judge import NEVER_IN_A_GATE, OFF, JudgeConfig, Price
from jurat.errors import ConfigError, MissingError
from jurat.judgments.options import JudgeOptions

BYTES_PER_TOKEN = 3  # No backend publishes its tokenizer. Prose takes about 4 bytes a token, and code about 3.


class Limits(NamedTuple):
    """The defaults are what every System One server accepts."""

    tokens: int = 8_000  # the state and one question
    request_tokens: int = 32_000  # the state and all questions
    questions: int = 64
    options: int = 26
    levels: int = 10


class Backend(NamedTuple):
    name: str
    model: str
    url: str = ""
    key_env: str = ""
    limits: Limits = Limits()
    price: Price = Price(0.0)
    dialect: Literal["systemone", "openai", "local", "mock"] = "systemone"
    needs_key: bool = False
    headers_env: tuple[tuple[str, str], ...] = ()  # each extra header, and the variable that holds its value

    @property
    def feeds_gate(self) -> bool:
        """Whether a verdict may rest on its answers. The local model and the mock are not good enough."""
        return self.name not in NEVER_IN_A_GATE

    @property
    def max_state_bytes(self) -> int:
        """How much state, as UTF-8 JSON, leaves room for a question of ordinary length."""
        return (self.limits.tokens - min(self.limits.tokens // 4, 2_000)) * BYTES_PER_TOKEN


def _hosted(name: str, model: str, url: str, key_env: str, limits: Limits, price: float = 0.042) -> Backend:
    return Backend(name, model, url, key_env, limits, Price(price), "openai" if name == "openai" else "systemone", True)


def _self_hosted(name: str, model: str, port: int, limits: Limits) -> Backend:
    return Backend(name, model, f"http://127.0.0.1:{port}/v1/systemone", "JURAT_API_KEY", limits)


_JEV = Limits(tokens=32_000, request_tokens=64_000, questions=10_000, options=255)
_KNOWN = (
    _hosted("typesafe", "jev-1.14.0", "https://api.typesafe.ai/v1/systemone", "TYPESAFE_API_KEY", _JEV),
    _hosted(
        "openrouter",
        "typesafe/jev-1.14",
        "https://openrouter.ai/api/alpha/decisions",
        "OPENROUTER_API_KEY",
        # Above about 32,000 bytes it switches to a less accurate long-context mode.
        _JEV._replace(tokens=32_000 // BYTES_PER_TOKEN, request_tokens=32_000),
    ),
    _hosted(
        "vercel",
        "typesafe-ai/jev-1.14.0",
        "https://ai-gateway.vercel.sh/typesafe/v1/systemone",
        "AI_GATEWAY_API_KEY",
        _JEV._replace(request_tokens=32_000),
    ),
    _hosted(
        "openai",
        "gpt-6-luna",
        "https://api.openai.com/v1/decisions",
        "OPENAI_API_KEY",
        _JEV._replace(questions=400),
        price=0.10,
    ),
    _self_hosted("ollama", "nimble", 11434, Limits()),
    _self_hosted("llamacpp", "", 8080, Limits(options=52)),
    # It reads 512 tokens and about 20 options, and drops the rest without an error.
    _self_hosted("laya", "jev-latest", 8000, Limits(tokens=512, request_tokens=16_000, options=20)),
    Backend("systemone", "jev-latest", key_env="JURAT_API_KEY"),
    Backend(
        "local",
        "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
        # The model's tokenizer has the last word. Few questions at a time keep results streaming.
        limits=Limits(tokens=680, questions=16, options=255),
        dialect="local",
    ),
    Backend("mock", "mock", limits=_JEV, dialect="mock"),
)
BACKENDS = {backend.name: backend for backend in _KNOWN}


def install_command() -> str:
    """Adds the `local` extra to this very install. It names the extra's packages, since jurat is in no registry."""
    import shlex
    from importlib.metadata import requires
    from importlib.util import find_spec

    packages = [line.partition(";")[0].strip() for line in requires("jurat") or () if "local" in line.partition(";")[2]]
    with_pip, with_uv = [sys.executable, "-m", "pip", "install"], ["uv", "pip", "install", "--python", sys.executable]
    return shlex.join([*(with_pip if find_spec("pip") else with_uv), *packages])


def no_backend() -> MissingError:
    return MissingError(
        "no backend is chosen, so no model can answer",
        f"with no key: `{install_command()} && export JURAT_BACKEND=local`; "
        "with a TypeSafe key: `export TYPESAFE_API_KEY=...`",
    )


def config_of(options: JudgeOptions) -> JudgeConfig:
    config = options["config"] if "config" in options else load_config().judge
    return config._replace(act=options.get("act", config.act), confirm=options.get("confirm", config.confirm))


def chosen_backend(**options: Unpack[JudgeOptions]) -> Backend | None:
    """The backend that `judge` would ask with these options, or None if the user chose none. Sends nothing."""
    config = config_of(options)
    name = (options.get("backend") or "").strip() or config.backend_name()
    turned_off = config.backend.strip() or os.environ.get("JURAT_BACKEND", "").strip()
    if not name and not turned_off and find_key(BACKENDS["typesafe"], dotenv=options.get("dotenv", False)):
        name = "typesafe"
    if name.lower() in ("", OFF):
        return None
    backend = _named(name)
    configured = config.backend.strip() or ("systemone" if config.url else "typesafe")
    if name.lower() == configured.lower():
        backend = _configured(backend, config)
    if backend.name == "typesafe":
        backend = _with_typesafe_variables(backend)
    if backend.name == "systemone" and not backend.url:
        raise ConfigError("the systemone backend has no URL", "use `--backend URL`, or set `url` under [judge]")
    model = options.get("model") or backend.model
    return backend._replace(model=model, price=config.prices.get(model, config.prices.get(backend.name, backend.price)))


def find_key(backend: Backend, *, dotenv: bool) -> str:
    key = os.environ.get(backend.key_env, "").strip()
    if key or not dotenv or not backend.key_env:
        return key
    from jurat.judgments.dotenv import project_value

    return project_value(backend.key_env)


def _named(name: str) -> Backend:
    if "://" in name:
        return BACKENDS["systemone"]._replace(url=_endpoint(name, "/v1/systemone"))
    if name.lower() not in BACKENDS:
        raise ConfigError(f"there is no backend `{name}`", f"use a System One URL or one of: {', '.join(BACKENDS)}")
    return BACKENDS[name.lower()]


def _configured(backend: Backend, config: JudgeConfig) -> Backend:
    limits = backend.limits
    limits = limits._replace(
        tokens=config.max_tokens or limits.tokens,
        request_tokens=max(config.max_tokens, limits.request_tokens),
        questions=config.max_questions or limits.questions,
    )
    path = "/v1/decisions" if backend.dialect == "openai" else "/v1/systemone"
    url = _endpoint(config.url, path) if config.url else backend.url
    key_env = config.key_env or backend.key_env
    backend = backend._replace(headers_env=tuple(config.headers_env.items()))
    return backend._replace(model=config.model or backend.model, url=url, key_env=key_env, limits=limits)


def _with_typesafe_variables(backend: Backend) -> Backend:
    if base := os.environ.get("TYPESAFE_BASE_URL", "").strip():
        backend = backend._replace(url=_endpoint(base, "/v1/systemone"), needs_key=False)
    return backend._replace(model=os.environ.get("TYPESAFE_DEFAULT_MODEL", "").strip() or backend.model)


def _endpoint(url: str, path: str) -> str:
    """Takes a server's base URL as well as the full one."""
    url = url.strip().rstrip("/")
    return url if url.endswith(("/systemone", "/decisions")) else url.removesuffix("/v1") + path
