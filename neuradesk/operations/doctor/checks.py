"""Everything that `doctor` looks at."""

from functools import partial

from neuradesk.operations.doctor import address, audit, llm, mail, slack, stores, traces, work
from neuradesk.operations.doctor.findings import DATABASE, Check
from neuradesk.runtime.heartbeats import SCHEDULER, WORKER

FIX_DATABASE = "Check that the database is running and that DATABASE_URL or NEURADESK_DATA_DIR is right."

CHECKS = [
    Check("data folder", stores.data_folder, "Make NEURADESK_DATA_DIR writable for this user."),
    Check("keys", stores.keys, "Give this user the keys folder in NEURADESK_DATA_DIR."),
    Check(DATABASE, stores.database, FIX_DATABASE),
    Check("redis", stores.redis_server, "Check that Redis is running and that REDIS_URL is right."),
    Check(
        "files", stores.file_storage, "Check NEURADESK_FILES_URL, and the right to write and delete there."
    ),
    Check("models", work.models, "Delete NeuraDesk's cache folder, then restart it."),
    Check("address", address.public_url, "Check NEURADESK_URL, the proxy, its certificate and the desk."),
    Check("mail", mail.mail_server, "Check that the mail server runs, and NEURADESK_MAIL_URL."),
    Check(WORKER, partial(work.running, WORKER), FIX_DATABASE, needs_database=True),
    Check(SCHEDULER, partial(work.running, SCHEDULER), FIX_DATABASE, needs_database=True),
    Check("jobs", work.oldest_job, FIX_DATABASE, needs_database=True),
    Check("audit", audit.audit_log, FIX_DATABASE, needs_database=True),
    Check("directory", work.directories, "Check the directories not listed above.", needs_database=True),
    Check("mailbox", mail.mailboxes, "Check the mailboxes not listed above.", needs_database=True),
    Check("slack", slack.workspaces, "Check the workspaces not listed above.", needs_database=True),
    Check("llm", llm.language_models, "Check the providers not listed above.", needs_database=True),
    Check(
        "traces",
        traces.collector,
        "Check the OTEL_* settings. Tickets are not affected.",
        needs_database=True,
    ),
]


def on_this_host(role: str) -> Check:
    return Check(role, partial(work.running_here, role), FIX_DATABASE)
