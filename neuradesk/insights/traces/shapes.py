from rest_framework import serializers

from neuradesk.core.api import Shape

DOLLARS = "US dollars, without the `unpriced_calls`. Null where only those could have cost anything."


class RunUsage(Shape):
    model_calls = serializers.IntegerField()
    unpriced_calls = serializers.IntegerField(help_text="Their cost is unknown.")
    tokens_in = serializers.IntegerField(help_text="As far as providers reported them.")
    tokens_out = serializers.IntegerField()
    cost = serializers.FloatField(allow_null=True, help_text=DOLLARS)


class RunTotals(RunUsage):
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    runs = serializers.IntegerField()
    sample_runs = serializers.IntegerField()
    runs_with_model = serializers.IntegerField()
    average_cost = serializers.FloatField(allow_null=True, help_text="`cost` for each of `runs`.")
    assumptions = serializers.ListField(child=serializers.CharField())


class RunShape(RunUsage):
    id = serializers.IntegerField()
    ticket_id = serializers.UUIDField()
    ticket_number = serializers.IntegerField()
    category = serializers.CharField()
    is_sample = serializers.BooleanField()
    outcome = serializers.CharField(help_text="Its last step, in words.")
    failed = serializers.BooleanField(help_text="A step or a model call did.")
    milliseconds = serializers.FloatField(help_text="In its steps, without the waits between them.")
    trace_url = serializers.CharField()
    created_at = serializers.DateTimeField()


class RunPage(Shape):
    results = RunShape(many=True)
    next = serializers.CharField(allow_null=True)
    totals = RunTotals(allow_null=True, help_text="Of all that match. Null after the first page.")


class ModelCall(Shape):
    program = serializers.CharField()
    provider = serializers.CharField()
    model = serializers.CharField()
    outcome = serializers.CharField()
    tokens_in = serializers.IntegerField(allow_null=True)
    tokens_out = serializers.IntegerField(allow_null=True)
    cost = serializers.FloatField(allow_null=True, help_text="US dollars. Null if unknown.")
    milliseconds = serializers.FloatField()
    started_at = serializers.DateTimeField()


class RunStep(Shape):
    name = serializers.CharField()
    sentence = serializers.CharField()
    failed = serializers.BooleanField()
    inputs = serializers.DictField(
        allow_null=True, help_text="Null for a model call outside the agents' steps."
    )
    output = serializers.DictField(allow_null=True)
    passages = serializers.ListField(child=serializers.DictField(), help_text="Found or cited, with scores.")
    calls = ModelCall(many=True)
    milliseconds = serializers.FloatField()
    started_at = serializers.DateTimeField()


class RunDetail(RunShape):
    steps = RunStep(many=True)
    exported_url = serializers.CharField(allow_null=True, help_text="Once a collector has taken it.")
