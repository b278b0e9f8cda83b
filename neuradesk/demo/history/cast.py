"""The people and things that the history refers to."""

from django.contrib.auth.hashers import make_password

from knowledge import citing
from knowledge.models import ArticleSection
from knowledge.passages import Passage
from neuradesk.connectors import reading
from neuradesk.connectors.models import Person, Resource
from neuradesk.core.models import Member, Queue, User


class Cast:
    def __init__(self, members: dict[str, Member], colleagues: list[str]) -> None:
        self.members = members
        self.colleagues = _add_colleagues(colleagues, Person.objects.get(member=members["manager"]))
        self.queues = {queue.slug: queue for queue in Queue.objects.all()}
        self.resources = {resource.slug: resource for resource in Resource.objects.all()}
        self.directory = reading.directory()
        sections = ArticleSection.objects.select_related("article").defer("vectors", "units")
        self.passages = {each.headings[-1]: _passage(each) for each in sections if each.headings}


def _add_colleagues(names: list[str], manager: Person) -> list[Person]:
    """They are inactive: nobody signs in as one, mails one or finds one in the directory."""
    logins = [name[0].lower() + name.split()[-1].lower() for name in names]
    users = User.objects.bulk_create(
        User(email=f"{login}@sample.acme.example", password=make_password(None)) for login in logins
    )
    members = Member.objects.bulk_create(
        Member(user=user, name=name, is_active=False) for user, name in zip(users, names, strict=True)
    )
    return Person.objects.bulk_create(
        Person(login=login, name=m.name, email=m.user.email, member=m, manager=manager, is_active=False)
        for login, m in zip(logins, members, strict=True)
    )


def _passage(section: ArticleSection) -> Passage:
    article = section.article
    return Passage(
        source=article.source,
        title=article.title,
        heading=" > ".join(section.headings),
        text=section.text,
        score=0,  # Nothing was searched.
        url=citing.address(article.pk, (section.first_line, section.last_line), section.text),
        article=article.pk,
        locator=section.locator,
    )
