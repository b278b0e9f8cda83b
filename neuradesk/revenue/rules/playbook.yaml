# The rules of the pipeline review. A key that you leave out takes the value shown here, except that
# `stages` is replaced as a whole. A threshold is met when the value reaches it.
version: 1  # of this format

stages:
  open: [Prospecting, Qualification, Proposal, Negotiation]  # in the order in which a deal moves
  won: Closed Won
  lost: Closed Lost
  aliases:  # what exports call them; capitals do not matter
    Prospecting: [Appointment Scheduled, appointmentscheduled]
    Qualification: [Engaging, Needs Analysis, Value Proposition, Id. Decision Makers, Perception Analysis,
                    Qualified To Buy, qualifiedtobuy, Presentation Scheduled, presentationscheduled]
    Proposal: [Proposal/Price Quote, Decision Maker Bought-In, decisionmakerboughtin]
    Negotiation: [Negotiation/Review, Contract Sent, contractsent]
    Closed Won: [Won, closedwon]
    Closed Lost: [Lost, closedlost]

thresholds:
  slip_days: 14  # a close date that moves later by this much has slipped
  repeated_slips: 2  # from this slip of a deal on, it is a repeated slip
  amount_drop_percent: 20
  amount_jump_percent: 50
  overdue_days: 1  # since the close date
  silent_days: 30  # since the last activity
  stuck_days: 90  # in one stage
  new_close_days: 30  # the date proposed for an overdue deal is this far ahead
  large_amount: 100000  # a finding on a deal this large is one level riskier
  empty_next_steps: ["-", "?", n/a, na, none, tba, tbc, tbd]  # these count as no next step

# Near a quarter's end, deals due in that quarter meet these thresholds too, and are one level riskier.
quarter_end:
  fiscal_year_starts: 1  # the month: 1 is January
  last_days: 14  # of the quarter; 0 turns this off
  slip_days: 7
  silent_days: 14

# Where each finding starts: low, medium or high.
risks:
  close_date_slipped: low
  repeated_slip: high
  stage_regressed: medium
  amount_dropped: medium
  amount_jumped: medium
  close_date_past: medium
  no_recent_activity: medium
  stuck_in_stage: low
  missing_next_step: low
  missing_field: medium
  duplicate_deal: medium
  deal_vanished: high

# What becomes of a finding, by its recommended action and its risk.
#   approve  A person approves, edits or rejects it.
#   report   A person sees it, but the update or nudge is not offered.
#   auto     It clears by itself. Only a low-risk insight may, and only under `clear_under`.
autonomy:
  clear_under: 10000
  insight: {low: auto, medium: approve, high: approve}
  nudge: {low: approve, medium: approve, high: approve}
  update: {low: approve, medium: approve, high: approve}

nudges:
  per_owner_per_day: 3  # 0 sends none
  days_between: 7  # two nudges about one deal
