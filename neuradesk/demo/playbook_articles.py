"""The revenue team's playbooks, which are articles for a group."""

from pathlib import Path

from knowledge.importing import Placement, import_path
from knowledge.models import Article
from neuradesk.core import revenue
from neuradesk.core.models import Group


def add_playbooks() -> None:
    group, _ = Group.objects.get_or_create(name="Revenue team")
    group.members.add(*revenue.team())
    import_path(Path(__file__).with_name("playbooks"), Placement(Article.Audience.GROUPS, [group]))
