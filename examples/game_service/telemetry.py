"""Feeds each call of the library to OpenTelemetry, as a span within the present one and as a duration."""

from opentelemetry import metrics, trace

from leaderboard import Call

tracer = trace.get_tracer("ranktop")
durations = metrics.get_meter("ranktop").create_histogram("ranktop.call.duration", unit="s")


def record_call(call: Call) -> None:
    start = round(call.started * 1e9)
    attributes: dict[str, str | int] = {"ranktop.retries": call.retries}
    if call.board:
        attributes["ranktop.board"] = call.board
    span = tracer.start_span(
        f"ranktop.{call.name}", kind=trace.SpanKind.CLIENT, attributes=attributes, start_time=start
    )
    if call.error:
        span.record_exception(call.error)
        span.set_status(trace.StatusCode.ERROR)
    span.end(start + round(call.seconds * 1e9))
    # There can be a board for each guild, which is too many for a metric's labels.
    durations.record(call.seconds, {"ranktop.call": call.name, "ranktop.failed": call.error is not None})
