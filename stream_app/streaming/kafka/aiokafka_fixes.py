"""What aiokafka 0.14 misreads in brokers' answers. Importing this mends it."""

from aiokafka import errors
from aiokafka.protocol import commit


class InvalidRecordError(errors.BrokerResponseError):
    """For example, a record without a key on a compacted topic."""

    errno = 87
    message = "INVALID_RECORD"


class UnstableOffsetCommitError(errors.BrokerResponseError):
    errno = 88
    message = "UNSTABLE_OFFSET_COMMIT"
    retriable = True


# aiokafka lacks these codes and would report them like a broker's own failure, as UnknownError.
for _error in (InvalidRecordError, UnstableOffsetCommitError):
    errors.kafka_errors[_error.errno] = _error

# From version 2 on, "I am not the coordinator" and "still loading" come in a field that aiokafka
# ignores, beside an empty list. It takes that for "no offset committed", and starts the partition
# over. Version 1 reports them for each partition, where it looks. The last class is tried first.
commit.OffsetFetchRequest._CLASSES = (commit.OffsetFetchRequest_v3, commit.OffsetFetchRequest_v1)
