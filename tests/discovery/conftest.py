from tests.llm.conftest import fake  # noqa: F401
