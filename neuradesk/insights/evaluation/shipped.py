"""The labelled sets that come with the desk. Both are model-written and model-labelled."""

from pathlib import Path

from agents.intake.directory import Directory, PersonEntry, ResourceEntry

CASES = Path(__file__).with_name("sets") / "categories.txt"  # Never trained on. Tune nothing on it.
QUESTIONS = CASES.with_name("questions.jsonl")
ARTICLES = Path(__file__).parents[2] / "demo" / "articles"

# The cases are about an invented organisation, which shares no name with the training examples or the demo.
ME = "nlund"
DIRECTORY = Directory(
    [
        PersonEntry(login, name, f"{name.split()[0].lower()}.{login}@initech.example", department)
        for login, name, department in [
            (ME, "Nadia Lund", "Support"),
            ("omoreau", "Olivier Moreau", "Engineering"),
            ("jnunez", "José Núñez", "Sales"),
            ("ytanaka", "Yuki Tanaka", "Engineering"),
            ("sobrien", "Siobhan O'Brien", "Legal"),
            ("wbanks", "Will Banks", "Sales"),
            ("kchen", "Kai Chen", "Finance"),
            ("kchen2", "Kai Chen", "Marketing"),
        ]
    ],
    [
        ResourceEntry("tunnel", "Tailscale", ("vpn",), ("user",)),
        ResourceEntry("gitea", "Gitea", (), ("member", "maintainer", "admin")),
        ResourceEntry("pipedrive", "Pipedrive", (), ("user", "admin")),
        ResourceEntry("design-share", "Design share", ("design drive",), ("read", "write")),
    ],
)


def read_cases(path: Path) -> list[tuple[str, str]]:
    """Labels and tickets, from lines of `kind[/other kind] arguments [or another reading] | ticket`."""
    lines = (line.replace("\\n", "\n").partition(" | ") for line in path.read_text("utf-8").splitlines())
    return [(label, text) for label, _, text in lines]


def kinds_in(label: str) -> list[str]:
    return [kind for reading in label.split(" or ") for kind in reading.split()[0].split("/")]
