# kenlm compiles on Python 3.12 but not later.
FROM python:3.12-slim-bookworm AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends build-essential cmake \
    && rm -rf /var/lib/apt/lists/*
RUN python -m venv /opt/readgate
COPY . /src
RUN /opt/readgate/bin/pip install --no-cache-dir --constraint /src/constraints.txt '/src[msk,pdf,registry]'

FROM python:3.12-slim-bookworm
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin readgate \
    && install --directory --owner readgate /var/cache/readgate
COPY --from=build /opt/readgate /opt/readgate
ENV PATH=/opt/readgate/bin:$PATH \
    READGATE_CACHE_DIR=/var/cache/readgate \
    READGATE_HTTP_HOST=0.0.0.0
USER 10001
EXPOSE 6066
ENTRYPOINT ["readgate"]
CMD ["run"]
