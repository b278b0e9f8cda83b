"""Every route and socket, for every role and for an outsider."""
# ruff: noqa: E501

import json
from datetime import date, timedelta
from itertools import count
from uuid import uuid4

import httpx
import pytest
from django.urls import URLResolver
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from neuradesk import urls
from tests.discovery.studies import ASKS
from tests.running_desk import address
from tests.waiting import wait_until

ROLES = ["nobody", "employee", "colleague", "manager", "it", "hr", "admin", "admin@globex.example"]

# `employee` files every ticket. `open` is with IT, `hr_case` is detected as private, `access` waits for the
# manager or an admin, and `leave` is confidential and waits for HR. "in" is a redirect to the sign-in page.
# For a socket, 101 means that frames came; otherwise the close code, less 4000.
TABLE = """
route                           request                                          nobody emp col mgr it  hr  adm out
api-health                      GET /api/health                                  200    200 200 200 200 200 200 200
api-login                       POST /api/auth/login                             400    400 400 400 400 400 400 400
api-schema                      GET /api/schema                                  200    200 200 200 200 200 200 200
api-docs                        GET /api/docs                                    200    200 200 200 200 200 200 200
api-articles                    GET /api/articles                                401    200 200 200 200 200 200 200
api-articles                    POST /api/articles                               401    403 403 403 400 400 400 400
api-article                     GET {article_api}                                401    200 200 200 200 200 200 404
api-article                     PATCH {article_api}                              401    403 403 403 400 400 400 404
api-article                     DELETE /api/articles/{nothing}                   401    404 404 404 404 404 404 404
api-me                          GET /api/members/me                              401    200 200 200 200 200 200 200
api-members                     GET /api/members                                 401    403 403 403 403 403 200 200
api-member                      GET /api/members/1                               401    403 403 403 403 403 200 404
api-member                      PATCH /api/members/1                             401    403 403 403 403 403 400 404
api-queues                      GET /api/queues                                  401    403 403 403 200 200 200 200
api-queues                      POST /api/queues                                 401    403 403 403 403 403 400 400
api-queue                       GET /api/queues/hr                               401    403 403 403 200 200 200 200
api-queue                       PATCH /api/queues/hr                             401    403 403 403 403 403 400 400
api-groups                      GET /api/groups                                  401    403 403 403 200 200 200 200
api-groups                      POST /api/groups                                 401    403 403 403 403 403 400 400
api-group                       GET /api/groups/0                                401    403 403 403 404 404 404 404
api-group                       PATCH /api/groups/0                              401    403 403 403 403 403 404 404
api-blueprints                  GET /api/blueprints                              401    403 403 403 403 403 200 200
api-blueprints                  POST /api/blueprints                             401    403 403 403 403 403 400 400
api-blueprint                   GET /api/blueprints/{blueprint}                  401    403 403 403 403 403 200 404
api-blueprint                   PATCH /api/blueprints/{nothing}                  401    403 403 403 403 403 404 404
api-blueprint                   DELETE /api/blueprints/{nothing}                 401    403 403 403 403 403 404 404
api-blueprint-markdown          GET /api/blueprints/{blueprint}/markdown         401    403 403 403 403 403 200 404
api-blueprint-source            GET /api/blueprints/{citation}                   401    403 403 403 403 403 200 404
discovery                       GET /admin/discovery/                            in     403 403 403 403 403 200 200
discovery                       POST /admin/discovery/                           in     403 403 403 403 403 200 200
blueprint                       GET /admin/discovery/{blueprint}/                in     403 403 403 403 403 200 404
blueprint                       POST /admin/discovery/{nothing}/                 in     403 403 403 403 403 404 404
blueprint-source                GET /admin/discovery/{citation}/                 in     403 403 403 403 403 200 404
blueprint-take-on               GET /admin/discovery/{blueprint}/take-on/x/      in     403 403 403 403 403 404 404
blueprint-print                 GET /admin/discovery/{blueprint}/print/          in     403 403 403 403 403 200 404
blueprint-markdown              GET /admin/discovery/{blueprint}/markdown/       in     403 403 403 403 403 200 404
blueprint-json                  GET /admin/discovery/{blueprint}/json/           in     403 403 403 403 403 200 404
pipeline                        GET /admin/revenue/findings/                     in     404 404 404 404 404 200 404
finding                         GET /admin/revenue/findings/{finding}/           in     404 404 404 404 404 200 404
finding                         POST /admin/revenue/findings/{finding}/          in     404 404 404 404 404 409 404
pipeline-runs                   GET /admin/revenue/runs/                         in     404 404 404 404 404 200 404
pipeline-new                    POST /admin/revenue/runs/new/                    in     404 404 404 404 404 400 404
pipeline-run                    GET /admin/revenue/runs/{review}/                in     404 404 404 404 404 200 404
pipeline-template               GET /admin/revenue/template/                     in     404 404 404 404 404 200 404
pipeline-playbook               POST /admin/revenue/playbook/                    in     404 404 404 404 404 400 404
pipeline-revision               GET /admin/revenue/playbook/1/                   in     404 404 404 404 404 200 404
pipeline-schedule               POST /admin/revenue/schedule/                    in     404 404 404 404 404 200 404
api-pipeline-runs               GET /api/pipeline/runs                           401    404 404 404 404 404 200 404
api-pipeline-runs               POST /api/pipeline/runs                          401    404 404 404 404 404 400 404
api-pipeline-run                GET /api/pipeline/runs/{review}                  401    404 404 404 404 404 200 404
api-findings                    GET /api/pipeline/findings                       401    404 404 404 404 404 200 404
api-finding                     GET /api/pipeline/findings/{finding}             401    404 404 404 404 404 200 404
api-finding-approve             POST /api/pipeline/findings/{finding}/approve    401    404 404 404 404 404 400 404
api-finding-edit                POST /api/pipeline/findings/{finding}/edit       401    404 404 404 404 404 400 404
api-finding-reject              POST /api/pipeline/findings/{finding}/reject     401    404 404 404 404 404 400 404
api-audit                       GET /api/audit                                   401    403 403 403 403 403 200 200
api-evals-latest                GET /api/evals/latest                            401    403 403 403 403 403 200 200
api-metrics-feedback            GET /api/metrics/feedback                        401    403 403 403 403 403 200 200
evaluation                      GET /admin/insights/evaluation/                  in     403 403 403 403 403 200 200
decisions                       GET /admin/insights/evaluation/decisions/        in     403 403 403 403 403 200 200
evaluation-mistakes             GET /admin/insights/evaluation/mistakes/                    in     403 403 403 403 403 200 200
decision-tickets                GET /admin/insights/evaluation/decisions/tickets/?of=drafts in     403 403 403 403 403 200 200
replay                          GET /admin/insights/evaluation/replay/           in     403 403 403 403 403 200 200
replay-tickets                  GET /admin/insights/evaluation/replay/tickets/   in     403 403 403 403 403 200 200
api-triage                      GET /api/tickets/{open}/triage                   401    403 404 404 200 404 200 404
api-triage                      GET /api/tickets/{hr_case}/triage                401    403 404 404 404 200 404 404
api-triage                      PATCH /api/tickets/{hr_case}/triage              401    403 404 404 404 400 404 404
api-resolve                     POST /api/tickets/{hr_case}/resolve              401    403 404 404 404 400 404 404
api-reopen                      POST /api/tickets/{hr_case}/reopen               401    403 404 404 404 409 404 404
api-close                       POST /api/tickets/{hr_case}/close                401    403 404 404 404 200 404 404
api-proposals                   GET /api/proposals                               401    200 200 200 200 200 200 200
api-proposal-confirm            POST /api/proposals/{access_proposal}/confirm    401    403 404 200 403 404 200 404
api-proposal-confirm            POST /api/proposals/{leave_proposal}/confirm     401    403 404 404 404 200 404 404
api-proposal-cancel             POST /api/proposals/{leave_proposal}/cancel      401    200 404 404 404 200 404 404
api-knowledge-search            GET /api/knowledge/search?q=vpn                  401    200 200 200 200 200 200 200
api-tickets                     GET /api/tickets                                 401    200 200 200 200 200 200 200
api-tickets                     POST /api/tickets                                401    201 201 201 201 201 201 201
api-ticket                      GET /api/tickets/{open}                          401    200 404 404 200 404 200 404
api-ticket                      GET /api/tickets/{access}                        401    200 404 200 200 404 200 404
api-ticket                      GET /api/tickets/{hr_case}                       401    200 404 404 404 200 404 404
api-ticket                      GET /api/tickets/{leave}                         401    200 404 404 404 200 404 404
api-messages                    GET /api/tickets/{open}/messages                 401    200 404 404 200 404 200 404
api-messages                    GET /api/tickets/{hr_case}/messages              401    200 404 404 404 200 404 404
api-messages                    POST /api/tickets/{open}/messages                401    201 404 404 201 404 201 404
api-messages                    POST /api/tickets/{hr_case}/messages             401    201 404 404 404 201 404 404
api-messages                    NOTE /api/tickets/{access}/messages              401    403 404 403 201 404 201 404
api-confirm                     POST /api/tickets/{access}/confirm-action        401    403 404 200 403 404 200 404
api-confirm                     POST /api/tickets/{leave}/confirm-action         401    403 404 404 404 200 404 404
api-confirm                     POST /api/tickets/{open}/confirm-action          401    409 404 404 409 404 409 404
api-cancel                      POST /api/tickets/{access}/cancel                401    200 404 200 200 404 200 404
api-cancel                      POST /api/tickets/{leave}/cancel                 401    200 404 404 404 200 404 404
api-feedback                    POST /api/tickets/{open}/feedback                401    200 404 404 403 404 403 404
api-feedback                    POST /api/tickets/{hr_case}/feedback             401    200 404 404 404 403 404 404
api-attachments                 GET /api/tickets/{open}/attachments              401    200 404 404 200 404 200 404
api-attachments                 UPLOAD /api/tickets/{open}/attachments           401    201 404 404 201 404 201 404
api-attachments                 GET /api/tickets/{hr_case}/attachments           401    200 404 404 404 200 404 404
api-attachments                 UPLOAD /api/tickets/{hr_case}/attachments        401    201 404 404 404 201 404 404
api-attachment                  GET /api/tickets/{hr_case_file}                  401    200 404 404 404 200 404 404
attachment                      GET /tickets/{open_file}                         in     200 404 404 200 404 200 404
attachment                      GET /tickets/{hr_case_file}                      in     200 404 404 404 200 404 404
api-stream                      GET /api/admin/stream?follow=false               401    200 200 200 200 200 200 200
api-keys                        GET /api/keys                                    401    200 200 200 200 200 200 200
api-keys                        POST /api/keys                                   401    400 400 400 400 400 400 400
api-key                         DELETE /api/keys/{unknown}                       401    404 404 404 404 404 404 404
keys                            GET /accounts/keys/                              in     200 200 200 200 200 200 200
keys                            POST /accounts/keys/                             in     404 404 404 404 404 404 404
key-new                         GET /accounts/keys/new/                          in     200 200 200 200 200 200 200
webhooks                        GET /admin/webhooks/                             in     403 403 403 403 403 200 200
webhooks                        POST /admin/webhooks/                            in     403 403 403 403 403 200 200
webhook                         POST /admin/webhooks/{unknown}/                  in     403 403 403 403 403 404 404
ticket-socket                   TOKEN /ws/{open}                                 401    101 404 404 101 404 101 404
ticket-socket                   TOKEN /ws/{access}                               401    101 404 101 101 404 101 404
ticket-socket                   TOKEN /ws/{hr_case}                              401    101 404 404 404 101 404 404
ticket-socket                   COOKIE /ws/{open}                                401    101 404 404 101 404 101 404
ticket-socket                   COOKIE /ws/{hr_case}                             401    101 404 404 404 101 404 404
ticket-socket                   TOKEN /ws/{about_hr}                             401    101 404 404 404 404 404 404
mcp                             RPC /mcp                                         401    200 200 200 200 200 200 200
a2a                             RPC /a2a                                         401    200 200 200 200 200 200 200
a2a-first                       RPC /tasks/send                                  401    200 200 200 200 200 200 200
a2a-card                        GET /.well-known/agent-card.json                 200    200 200 200 200 200 200 200
a2a-first-card                  GET /.well-known/agent.json                      200    200 200 200 200 200 200 200
metrics                         GET /metrics                                     401    401 401 401 401 401 401 401
first-admin                     GET /setup                                       404    404 404 404 404 404 404 404
get-started                     GET /admin/get-started/                          in     403 403 403 403 403 200 200
provisioning                    GET /admin/provisioning/                         in     403 403 403 403 403 200 200
scim                            GET /scim/v2/Users                               401    401 401 401 401 401 401 401
scim                            SCIM /scim/v2/Users                              401    403 403 403 403 403 403 403
llm                             GET /admin/language-model/                       in     403 403 403 403 403 200 200
llm                             POST /admin/language-model/                      in     403 403 403 403 403 200 200
incidents                       GET /admin/outages/                              in     403 403 403 200 200 200 200
incidents                       POST /admin/outages/                             in     403 403 403 400 400 400 400
incident                        GET /admin/outages/{unknown}/                    in     403 403 403 404 404 404 404
incident-link                   POST /admin/tickets/ticket/{hr_case}/outage/     in     403 403 403 404 404 404 404
incident-me-too                 POST /outages/{unknown}/me-too                   in     404 404 404 404 404 404 404
overview                        GET /admin/insights/overview/                    in     403 403 403 403 403 200 200
overview-return                 GET /admin/insights/overview/return/             in     403 403 403 403 403 200 200
overview-return                 POST /admin/insights/overview/return/            in     403 403 403 403 403 200 200
weekly-report                   GET /admin/insights/weekly/                      in     403 403 403 403 403 200 200
weekly-report                   POST /admin/insights/weekly/                     in     403 403 403 403 403 302 302
api-metrics-weekly-report       GET /api/metrics/weekly-report                   401    403 403 403 403 403 200 200
overview-tickets                GET /admin/insights/overview/tickets/            in     403 403 403 403 403 200 200
api-metrics-summary             GET /api/metrics/summary                         401    403 403 403 403 403 200 200
api-metrics-roi                 GET /api/metrics/roi                             401    403 403 403 403 403 200 200
api-metrics-tickets             GET /api/metrics/tickets                         401    403 403 403 403 403 200 200
autonomy                        GET /admin/autonomy/                             in     403 403 403 403 403 200 200
autonomy                        POST /admin/autonomy/                            in     403 403 403 403 403 200 200
draft-decide                    POST /admin/drafts/{unknown}/                    in     403 403 403 404 404 404 404
shadow-judge                    POST /admin/shadow/{unknown}/                    in     403 403 403 404 404 404 404
api-drafts                      GET /api/drafts/pending                          401    200 200 200 200 200 200 200
api-draft-approve               POST /api/drafts/{unknown}/approve               401    404 404 404 404 404 404 404
api-draft-edit                  POST /api/drafts/{unknown}/edit                  401    404 404 404 404 404 404 404
api-draft-reject                POST /api/drafts/{unknown}/reject                401    404 404 404 404 404 404 404
audit                           GET /admin/audit/                                in     403 403 403 403 403 200 200
audit-export                    POST /admin/audit/export/                        in     403 403 403 403 403 200 200
imports                         POST /admin/data/imports/                        in     403 403 403 403 403 200 200
import                          GET /admin/data/imports/{unknown}/               in     403 403 403 403 403 404 404
exports                         GET /admin/data/exports/                         in     403 403 403 403 200 200 200
export                          POST /admin/data/exports/{unknown}/              in     403 403 403 403 404 404 404
retention                       GET /admin/data/retention/                       in     403 403 403 403 403 200 200
case-retention                  GET /admin/data/retention/cases/                 in     403 403 403 403 200 403 403
hold                            POST /admin/data/holds/{open}/                   in     403 403 403 403 404 302 404
hold                            POST /admin/data/holds/{hr_case}/                in     403 403 403 403 302 404 404
erasures                        POST /admin/data/erasures/                       in     403 403 403 403 403 200 200
erasure                         GET /admin/data/erasures/{unknown}/              in     403 403 403 403 404 404 404
home                            GET /                                            in     200 200 200 200 200 200 200
home                            POST /                                           in     302 302 302 302 302 302 302
tickets                         GET /tickets                                     in     200 200 200 200 200 200 200
ticket                          GET /tickets/{open}                              in     200 404 404 200 404 200 404
ticket                          GET /tickets/{access}                            in     200 404 200 200 404 200 404
ticket                          GET /tickets/{hr_case}                           in     200 404 404 404 200 404 404
ticket                          POST /tickets/{open}                             in     302 404 404 302 404 302 404
ticket                          POST /tickets/{hr_case}                          in     302 404 404 404 302 404 404
ticket-feedback                 POST /tickets/{hr_case}/feedback                 in     302 404 404 404 302 404 404
ticket-share                    POST /tickets/{hr_case}/share                    in     302 404 404 404 302 404 404
ticket-copy                     POST /tickets/{hr_case}/copy                     in     302 404 404 404 302 404 404
ticket-readers                  POST /tickets/{hr_case}/readers                  in     302 404 404 404 302 404 404
api-readers                     GET /api/tickets/{hr_case}/readers               401    200 404 404 404 200 404 404
api-readers                     POST /api/tickets/{hr_case}/readers              401    400 404 404 404 400 404 404
api-release                     POST /api/tickets/{hr_case}/release              401    403 404 404 404 409 404 404
inbox                           GET /approvals                                   in     200 200 200 200 200 200 200
proposal                        GET /approvals/{access_proposal}                 in     200 404 200 200 404 200 404
proposal                        GET /approvals/{leave_proposal}                  in     200 404 404 404 200 404 404
proposal-confirm                GET /approvals/{access_proposal}/confirm         in     405 405 405 405 405 405 405
proposal-confirm                POST /approvals/{access_proposal}/confirm        in     403 404 302 403 404 302 404
proposal-confirm                POST /approvals/{leave_proposal}/confirm         in     403 404 404 404 302 404 404
proposal-cancel                 POST /approvals/{access_proposal}/cancel         in     302 404 302 302 404 302 404
proposal-cancel                 POST /approvals/{leave_proposal}/cancel          in     302 404 404 404 302 404 404
password                        GET /passwords/{unknown}                         in     404 404 404 404 404 404 404
password-mail                   POST /passwords/{unknown}/mail                   in     403 403 403 403 403 403 403
password-check                  POST /passwords/{unknown}/check                  in     403 403 403 403 403 403 403
password-link                   GET /new-password                                200    200 200 200 200 200 200 200
password-link                   POST /new-password                               409    409 409 409 409 409 409 409
mail                            GET /admin/mail/                                 in     403 403 403 403 403 200 200
mailboxes                       GET /admin/mailboxes/                            in     403 403 403 403 403 200 200
mailboxes                       POST /admin/mailboxes/                           in     403 403 403 403 403 200 200
mailbox                         POST /admin/mailboxes/{unknown}/                 in     403 403 403 403 403 404 404
team-addresses                  GET /admin/mail/teams/                           in     403 403 403 403 403 200 200
mail-review                     GET /admin/mail-review/                          in     403 403 403 200 200 200 200
mail-review                     POST /admin/mail-review/                         in     403 403 403 302 302 302 302
mail-review-one                 GET /admin/mail-review/{nothing}/                in     404 404 404 404 404 404 404
mail-review-file                GET /admin/mail-review/{nothing}/files/0         in     404 404 404 404 404 404 404
mail-original                   GET /mail/{nothing}/original                     in     404 404 404 404 404 404 404
demo-traffic                    POST /demo/traffic                               in     403 403 403 403 403 302 404
demo-mail                       GET /demo/mail                                   in     200 200 200 200 200 200 200
demo-mail                       POST /demo/mail                                  in     200 200 200 200 200 200 200
notifications                   GET /notifications                               in     200 200 200 200 200 200 200
notifications                   POST /notifications                              in     302 302 302 302 302 302 302
notification-preferences        POST /notifications/preferences                  in     200 200 200 200 200 200 200
proposal-reject                 POST /approvals/{access_proposal}/reject         in     403 404 302 403 404 302 404
proposal-reject                 POST /approvals/{leave_proposal}/reject          in     403 404 404 404 302 404 404
proposal-edit                   POST /approvals/{access_proposal}/edit           in     403 404 400 403 404 400 404
proposal-edit                   POST /approvals/{leave_proposal}/edit            in     403 404 404 404 400 404 404
proposal-refresh                POST /approvals/{access_proposal}/refresh        in     403 404 302 403 404 302 404
proposal-refresh                POST /approvals/{leave_proposal}/refresh         in     403 404 404 404 302 404 404
proposal-undo                   POST /approvals/{access_proposal}/undo           in     409 404 409 409 404 409 404
proposal-undo                   POST /approvals/{leave_proposal}/undo            in     409 404 404 404 409 404 404
proposal-resume                 POST /approvals/{access_proposal}/resume         in     409 404 409 409 404 409 404
proposal-resume                 POST /approvals/{leave_proposal}/resume          in     409 404 404 404 409 404 404
proposal-done                   POST /approvals/{access_proposal}/done           in     403 404 403 409 404 409 404
proposal-done                   POST /approvals/{leave_proposal}/done            in     403 404 404 404 409 404 404
api-proposal                    GET /api/proposals/{leave_proposal}              401    200 404 404 404 200 404 404
api-proposal-edit               POST /api/proposals/{access_proposal}/edit       401    403 404 200 403 404 200 404
api-proposal-edit               POST /api/proposals/{leave_proposal}/edit        401    403 404 404 404 400 404 404
api-proposal-reject             POST /api/proposals/{leave_proposal}/reject      401    403 404 404 404 200 404 404
api-proposal-undo               POST /api/proposals/{access_proposal}/undo       401    409 404 409 409 404 409 404
api-proposal-undo               POST /api/proposals/{leave_proposal}/undo        401    409 404 404 404 409 404 404
api-proposal-resume             POST /api/proposals/{access_proposal}/resume     401    409 404 409 409 404 409 404
api-proposal-resume             POST /api/proposals/{leave_proposal}/resume      401    409 404 404 404 409 404 404
article                         GET {article}                                    in     200 200 200 200 200 200 404
help                            GET /help?q=vpn                                  in     200 200 200 200 200 200 200
suggestions                     POST /suggestions                                in     200 200 200 200 200 200 200
ticket-articles                 GET /admin/tickets/ticket/{open}/articles/       in     403 403 403 200 404 200 404
ticket-articles                 GET /admin/tickets/ticket/{hr_case}/articles/    in     403 403 403 404 200 404 404
ticket-related                  GET /admin/tickets/ticket/{open}/related/        in     403 403 403 200 404 200 404
ticket-related                  GET /admin/tickets/ticket/{hr_case}/related/     in     403 403 403 404 200 404 404
ticket-canned                   GET /admin/tickets/ticket/{hr_case}/canned/      in     403 403 403 404 200 404 404
ticket-colleagues               GET /admin/tickets/ticket/{hr_case}/colleagues/  in     403 403 403 404 200 404 404
ticket-trace                    GET /admin/insights/runs/{hr_case}/              in     302 404 404 404 200 404 404
ticket-trace                    GET /admin/insights/runs/{open}/                 in     302 404 404 200 404 200 404
runs                            GET /admin/insights/runs/                        in     403 403 403 403 403 200 200
api-runs                        GET /api/runs                                    401    403 403 403 403 403 200 200
api-run                         GET /api/runs/0                                  401    403 403 403 403 403 404 404
ticket-propose                  POST /admin/tickets/ticket/{hr_case}/propose/    in     403 403 403 404 200 404 404
ticket-write-reply              POST /admin/tickets/ticket/{hr_case}/write-reply/ in    403 403 403 404 200 404 404
ticket-rating                   POST /tickets/{hr_case}/rating                   in     302 404 404 404 302 404 404
ticket-rating                   GET /tickets/{unknown}/rating                    in     405 405 405 405 405 405 405
api-rating                      POST /api/tickets/{hr_case}/rating               401    400 404 404 404 400 404 404
file-ticket                     POST /admin/file/                                in     403 403 403 400 400 400 400
people                          GET /admin/people/?q=a                           in     403 403 403 200 200 200 200
tickets_cannedreply_changelist  GET /admin/tickets/cannedreply/                  in     403 403 403 200 200 200 200
tickets_cannedreply_add         POST /admin/tickets/cannedreply/add/             in     403 403 403 200 200 200 200
tickets_cannedreply_change      GET /admin/tickets/cannedreply/0/change/         in     403 403 403 404 404 404 404
unanswered                      GET /admin/unanswered/                           in     403 403 403 200 200 200 200
account_login                   GET /accounts/login/                             200    302 302 302 302 302 302 302
account_logout                  GET /accounts/logout/                            302    200 200 200 200 200 200 200
account_reauthenticate          GET /accounts/reauthenticate/                    in     200 200 200 200 200 200 200
account_change_password         GET /accounts/password/                          in     200 200 200 200 200 200 200
sso                             GET /sso/                                        200    200 200 200 200 200 200 200
sso-company                     GET /sso/acme                                    200    200 200 200 200 200 200 200
sso-callback                    GET /sso/acme/callback                           400    400 400 400 400 400 400 400
slack                           GET /admin/slack/                                in     403 403 403 403 403 200 200
slack-buttons                   POST /admin/slack/approvals/                     in     403 403 403 403 403 200 200
slack-alerts                    POST /admin/slack-alerts/                        in     403 403 403 403 403 200 200
slack-alert                     POST /admin/slack-alerts/0/                      in     403 403 403 403 403 404 404
slack-disconnect                POST /admin/slack/disconnect/                    in     403 403 403 403 403 404 404
slack-channels                  GET /admin/slack/channels/                       in     403 403 403 403 403 200 200
slack-retry                     POST /admin/slack/retry/                         in     403 403 403 403 403 302 302
slack-events                    POST /slack/acme/events                          401    401 401 401 401 401 401 401
sso-settings                    GET /admin/sso/                                  in     403 403 403 403 403 200 200
sso-remove                      POST /admin/sso/remove/                          in     403 403 403 403 403 404 404
sso-unlink                      POST /admin/sso/unlink/                          in     403 403 403 403 403 302 302
mfa_authenticate                GET /accounts/code/                              in     302 302 302 302 302 302 302
two-step                        POST /accounts/two-step/                         in     200 200 200 200 200 200 200
sessions                        GET /accounts/sessions/                          in     200 200 200 200 200 200 200
sessions-end                    GET /accounts/sessions/end/                      in     405 405 405 405 405 405 405
switch-organisation             POST /accounts/switch/                           in     404 404 404 404 404 404 404
revenue-desk                    POST /admin/revenue-desk/                        in     403 403 403 403 403 200 200
two-step-requirement            POST /admin/two-step/                            in     403 403 403 403 403 200 200
member-sign-out                 POST /admin/members/0/sign-out/                  in     403 403 403 403 403 404 404
api-sessions                    GET /api/auth/sessions                           401    200 200 200 200 200 200 200
api-session                     DELETE /api/auth/sessions/{unknown}              401    404 404 404 404 404 404 404
index                           GET /admin/                                      in     403 403 403 302 302 302 302
app_list                        GET /admin/core/                                 in     403 403 403 302 302 302 302
logout                          GET /admin/logout/                               in     403 403 403 405 405 405 405
jsi18n                          GET /admin/jsi18n/                               in     403 403 403 200 200 200 200
autocomplete                    GET /admin/autocomplete/?{member_lookup}         in     403 403 403 403 403 200 200
tickets_ticket_changelist       GET /admin/tickets/ticket/                       in     403 403 403 200 200 200 200
tickets_ticket_changelist       POST /admin/tickets/ticket/                      in     403 403 403 302 302 302 302
ticket-triage                   POST /admin/tickets/ticket/{open}/triage/        in     403 403 403 302 404 302 404
ticket-triage                   POST /admin/tickets/ticket/{hr_case}/triage/     in     403 403 403 404 302 404 404
tags                            GET /admin/tags/                                 in     403 403 403 200 200 200 200
assignment                      GET /admin/assignment/                           in     403 403 403 200 200 200 200
queue-socket                    COOKIE /ws/queue                                 401    404 404 404 101 101 101 101
presence-socket                 COOKIE /ws/{open}/presence                       401    404 404 404 101 404 101 404
presence-socket                 COOKIE /ws/{hr_case}/presence                    401    404 404 404 404 101 404 404
tickets_ticket_add              GET /admin/tickets/ticket/add/                   in     403 403 403 403 403 403 403
tickets_ticket_change           GET /admin/tickets/ticket/{open}/change/         in     403 403 403 200 404 200 404
tickets_ticket_change           GET /admin/tickets/ticket/{hr_case}/change/      in     403 403 403 404 200 404 404
tickets_ticket_change           POST /admin/tickets/ticket/{open}/change/        in     403 403 403 302 404 302 404
tickets_ticket_change           POST /admin/tickets/ticket/{hr_case}/change/     in     403 403 403 404 302 404 404
core_member_changelist          GET /admin/core/member/                          in     403 403 403 403 403 200 200
core_member_add                 POST /admin/core/member/add/                     in     403 403 403 403 403 302 302
invitations                     POST /admin/invitations/                         in     403 403 403 403 403 200 200
invitation                      POST /admin/invitations/0/                       in     403 403 403 403 403 404 404
api-invitations                 GET /api/invitations                             401    403 403 403 403 403 200 200
api-invitations                 POST /api/invitations                            401    403 403 403 403 403 400 400
api-invitation                  DELETE /api/invitations/0                        401    403 403 403 403 403 404 404
api-register                    POST /api/auth/register                          400    400 400 400 400 400 400 400
api-verify-otp                  POST /api/auth/verify-otp                        400    400 400 400 400 400 400 400
register                        POST /accounts/register/                         200    200 200 200 200 200 200 200
register-code                   POST /accounts/register/code/                    302    302 302 302 302 302 302 302
join                            POST /accounts/join/                             200    200 200 200 200 200 200 200
forgot-password                 POST /accounts/forgot/                           200    200 200 200 200 200 200 200
change-address                  POST /accounts/address/                          in     200 200 200 200 200 200 200
reset-password                  POST /accounts/reset/                            200    200 200 200 200 200 200 200
core_member_change              POST /admin/core/member/1/change/                in     403 403 403 403 403 200 404
core_group_changelist           GET /admin/core/group/                           in     403 403 403 403 403 200 200
core_group_add                  POST /admin/core/group/add/                      in     403 403 403 403 403 200 200
core_group_change               GET /admin/core/group/0/change/                  in     403 403 403 403 403 404 404
calendar                        POST /admin/calendar/                            in     403 403 403 403 403 200 200
organisation-settings           POST /admin/settings/                            in     403 403 403 403 403 200 200
knowledge_article_changelist    GET /admin/knowledge/article/                    in     403 403 403 200 200 200 200
knowledge_article_add           POST /admin/knowledge/article/add/               in     403 403 403 200 200 200 200
knowledge_article_preview       POST /admin/knowledge/article/preview/           in     403 403 403 200 200 200 200
knowledge_article_change        POST {article_admin}/change/                     in     403 403 403 200 200 200 404
knowledge_article_history       GET {article_admin}/history/                     in     403 403 403 200 200 200 404
knowledge_article_delete        GET {article_admin}/delete/                      in     403 403 403 200 200 200 404
knowledge_article_upload        POST /admin/knowledge/article/upload/            in     403 403 403 200 200 200 200
knowledge_article_progress      GET /admin/knowledge/article/upload/{unknown}/   in     403 403 403 404 404 404 404
knowledge_article_notion        GET /admin/knowledge/article/notion/             in     403 403 403 403 403 200 200
core_queue_changelist           GET /admin/core/queue/                           in     403 403 403 403 403 200 200
core_queue_add                  POST /admin/core/queue/add/                      in     403 403 403 403 403 200 200
core_queue_change               POST /admin/core/queue/1/change/                 in     403 403 403 403 403 200 404
routing_router_changelist       POST /admin/routing/router/                      in     403 403 403 403 403 200 200
routing_requesttype_changelist  GET /admin/routing/requesttype/                  in     403 403 403 403 403 200 200
routing_requesttype_add         POST /admin/routing/requesttype/add/             in     403 403 403 403 403 200 200
routing_requesttype_change      GET /admin/routing/requesttype/0/change/         in     403 403 403 403 403 404 404
sla_policy_changelist           GET /admin/sla/policy/                           in     403 403 403 403 403 200 200
sla_policy_add                  GET /admin/sla/policy/add/                       in     403 403 403 403 403 200 200
sla_policy_change               GET /admin/sla/policy/0/change/                  in     403 403 403 403 403 404 404
connections                     GET /admin/connections/                          in     403 403 403 403 403 200 200
connection-add                  POST /admin/connections/add/scim/                in     403 403 403 403 403 200 200
connection                      POST /admin/connections/1/                       in     403 403 403 403 403 200 404
connection-sync                 POST /admin/connections/1/sync/                  in     403 403 403 403 403 302 404
connection-remove               POST /admin/connections/1/remove/                in     403 403 403 403 403 302 404
synced-groups                   GET /admin/connections/groups/?term=a            in     403 403 403 403 403 200 200
policy                          POST /admin/policy/                              in     403 403 403 403 403 200 200
rule                            POST /admin/policy/rule/?operation=lock-account  in     403 403 403 403 403 200 200
stand-in-remove                 POST /admin/policy/stand-ins/0/remove/           in     403 403 403 403 403 404 404
settings-change                 GET /settings-changes/{unknown}                  in     404 404 404 404 404 404 404
connectors_person_changelist    GET /admin/connectors/person/                    in     403 403 403 403 403 200 200
connectors_person_add           POST /admin/connectors/person/add/               in     403 403 403 403 403 200 200
connectors_person_change        GET /admin/connectors/person/1/change/           in     403 403 403 403 403 200 404
connectors_resource_changelist  GET /admin/connectors/resource/                  in     403 403 403 403 403 200 200
connectors_resource_add         POST /admin/connectors/resource/add/             in     403 403 403 403 403 200 200
connectors_resource_change      POST /admin/connectors/resource/1/change/        in     403 403 403 403 403 200 404
"""
ROWS = [line.split() for line in TABLE.strip().splitlines()[1:]]

TICKETS = {
    "open": {"text": "My mouse is broken"},
    "hr_case": {"text": "My team lead keeps bullying me and I want to make a formal complaint"},
    "about_hr": {"text": "Robin keeps bullying me and I want to make a formal complaint"},
    "access": {"text": "Please give me access to Salesforce"},
    "leave": {"text": "I'd like to take leave on {day:%d %B %Y}", "confidential": True},
}
# A draft or a shadow record is made only in a mode of its own, so tests/cases/test_leaks.py tries those.
TAKE_ANOTHER_ID = {
    "api-session",
    "slack-alert",
    *("api-key", "webhook", "mailbox"),
    *("password", "password-mail", "password-check", "settings-change", "knowledge_article_progress"),
    *("incident", "incident-me-too", "import", "export", "erasure"),
    *("draft-decide", "shadow-judge", "api-draft-approve", "api-draft-edit", "api-draft-reject"),
}
DAYS = (date(2045, 3, 6) + timedelta(weeks=n) for n in count())  # The same leave is approved only once.


def names(patterns):
    for pattern in patterns:
        yield from names(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def test_the_table_has_every_route():
    assert {row[0] for row in ROWS} == set(
        names([*urls.urlpatterns, *urls.socket_urlpatterns, *urls.protocol_routes])
    )


def test_every_route_that_takes_a_ticket_proposal_or_file_has_a_confidential_row():
    def routes(*marks):
        return {row[0] for row in ROWS if any(mark in row[2] for mark in marks)}

    takes_one = routes("{open", "{access", "{unknown}") - TAKE_ANOTHER_ID
    assert takes_one - routes("{hr_case", "{leave") == set()


class Places(dict):
    """Fills in a path, filing whichever ticket it names once."""

    def __init__(self, desk):
        self.desk, self.employee = desk, desk.client("employee")
        self.renew()

    def renew(self):
        self.clear()
        self.ticket, self["member_lookup"] = None, "app_label=connectors&model_name=person&field_name=member"

    def __missing__(self, name):
        self[name] = self.make(name)
        return self[name]

    def make(self, name):
        if name == "article":
            return self.employee.get("/knowledge/search?q=vpn").json()["results"][0]["url"]
        if name == "article_admin":
            return f"/admin/knowledge/article/{self['article'].removeprefix('/articles/')[:36]}"
        if name == "article_api":
            return f"/api{self['article'][:46]}"
        if name == "blueprint":
            admin = self.desk.client("admin")
            made = admin.post("/blueprints", files={"files": ("asks.csv", ASKS)}).json()["id"]
            wait_until(lambda: admin.get(f"/blueprints/{made}").json()["status"] == "ready", seconds=60)
            return made
        if name in ("finding", "review"):
            path = "/pipeline/findings" if name == "finding" else "/pipeline/runs"
            return wait_until(lambda: self.desk.client("admin").get(path).json()["results"], seconds=60)[0][
                "id"
            ]
        if name == "citation":
            made = self.desk.client("admin").get(f"/blueprints/{self['blueprint']}").json()
            return f"{made['id']}/sources/{made['opportunities'][0]['sources'][0]['id']}"
        if name in ("unknown", "nothing"):
            return uuid4()
        if name.endswith("_file"):
            path = f"{self[name.removesuffix('_file')]}/attachments"
            file = self.employee.post(f"/tickets/{path}", files={"file": b"log"}).json()["id"]
            if name != "open_file":  # The team gets a file once the desk has read it.
                wait_until(lambda: self.desk.client("hr").get(f"/tickets/{path}").json()["results"])
            return f"{path}/{file}"
        self.desk.mock.post(
            "/iam/revoke-access", json={"user_id": "dokafor", "resource": "salesforce", "reason": ""}
        )
        fields = TICKETS[name.removesuffix("_proposal")]
        self.ticket = self.employee.ask(**fields | {"text": fields["text"].format(day=next(DAYS))})
        return self.ticket["proposal"]["id"] if name.endswith("_proposal") else self.ticket["ticket_id"]


@pytest.fixture(scope="module")
def browsers(desk):
    browsers = {role: httpx.Client(base_url=desk.url, trust_env=False) for role in ROLES}
    for role, browser in browsers.items():
        browser.get("/accounts/login/")
        if role != "nobody":
            form = {"login": address(role), "password": desk.password}
            assert submit(browser, "POST", "/accounts/login/", form).status_code == 302
    return browsers


def submit(browser, method, path, form):
    return browser.request(method, path, data=form, headers={"X-CSRFToken": browser.cookies["csrftoken"]})


def listen(url, token=None, cookie=None):
    headers = {} if cookie is None else {"Cookie": f"sessionid={cookie}"}
    with connect(url.replace("http", "ws", 1), additional_headers=headers, proxy=None) as stream:
        try:
            if token is not None:
                stream.send(json.dumps({"token": token}))
            first = json.loads(stream.recv(timeout=20))
            return 101 if "html" in first or first["node"] == "intake" else None
        except ConnectionClosed as closed:
            return closed.rcvd.code - 4000


@pytest.fixture(scope="module")
def unchanged(desk):
    """For the requests that only read."""
    return Places(desk)


def outcome(desk, places, browser, role, method, path):
    path, token = path.format_map(places), "none" if role == "nobody" else desk.client(role).token
    proposal = (places.ticket or {}).get("proposal") or {"id": "0" * 32}
    body = {"text": "hello", "helped": True, "proposal_id": proposal["id"], "do": "reply"}
    body |= {"reason_code": "wrong_timing", "arguments": {"minutes": 60}}
    if method == "TOKEN":
        return listen(desk.url + path, token=token)
    if method == "COOKIE":
        return listen(desk.url + path, cookie=browser.cookies.get("sessionid", "none"))
    if method == "UPLOAD":
        answer = browser.post(path, files={"file": b"log"}, headers={"Authorization": f"Bearer {token}"})
    elif method == "SCIM":  # With a person's token. `tests/scim` tries the keys.
        answer = browser.post(path, json=body, headers={"Authorization": f"Bearer {token}"})
    elif method == "RPC":  # The browser's cookie goes along, and must count for nothing.
        question = {"message": {"role": "user", "parts": [{"type": "text", "text": "vpn"}]}}
        call = {"method": "tools/list"} if path == "/mcp" else {"method": "tasks/send", "params": question}
        headers = {"Authorization": f"Bearer {token}", "Accept": "application/json"}
        answer = browser.post(path, json={"jsonrpc": "2.0", "id": 1} | call, headers=headers)
        assert answer.is_error or "result" in answer.json()
    elif path.startswith("/api/"):
        verb, body = ("POST", body | {"internal": True}) if method == "NOTE" else (method, body)
        answer = browser.request(verb, path, json=body, headers={"Authorization": f"Bearer {token}"})
        assert answer.is_success or answer.json().keys() >= {"code", "message"}
    else:
        answer = submit(browser, method, path, body)
    if answer.headers.get("location", "").startswith("/accounts/login/"):
        return "in"
    if places.ticket and method != "GET" and not answer.is_error:
        places.employee.settled(places.ticket)
        places.renew()  # So that no request sees another's effects.
    return answer.status_code


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[1:3]))
def test_each_role_gets_its_answer(desk, browsers, unchanged, row):
    _, method, path, *expected = row
    places = unchanged if method in ("GET", "TOKEN", "COOKIE") else Places(desk)
    answers = {role: str(outcome(desk, places, browsers[role], role, method, path)) for role in ROLES}
    assert answers == dict(zip(ROLES, expected, strict=True))
