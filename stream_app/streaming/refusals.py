"""Errors by which a broker objects to a message itself, so that sending it again cannot help."""

from aiokafka import errors


class InvalidRecordError(errors.BrokerResponseError):
    """For example, a record without a key on a compacted topic."""

    errno = 87
    message = "INVALID_RECORD"


# aiokafka lacks this code and would report it like a broker's own failure, as UnknownError.
errors.kafka_errors[InvalidRecordError.errno] = InvalidRecordError

TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
REFUSALS = (*TOO_LARGE, InvalidRecordError, errors.InvalidTimestampError)
