from typing import Any

from django import template

from neuradesk.core.models import Member
from neuradesk.demo import mailbox, traffic

register = template.Library()
register.simple_tag(mailbox.is_installed, name="has_demo_mailbox")


@register.inclusion_tag("demo/_traffic.html")
def demo_traffic(member: Member) -> dict[str, Any]:
    is_running = traffic.simulation.is_running
    return {"is_offered": traffic.is_offered(member), "is_running": is_running, "most": traffic.MOST_TICKETS}
