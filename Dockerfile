FROM python:3.11-slim-bookworm

ENV PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

# PyPI's torch brings gigabytes of CUDA. Only torch comes from this index; what it needs comes from PyPI below.
RUN --mount=type=bind,source=constraints.txt,target=/constraints.txt \
    pip install --no-cache-dir --no-deps --constraint /constraints.txt \
    --index-url https://download.pytorch.org/whl/cpu torch

RUN --mount=type=bind,target=/source --mount=type=cache,target=/root/.cache/pip \
    pip install --constraint /source/constraints.txt '/source[s3,gcs,notion,otel,salesforce]'

# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --create-home neuradesk \
    && install --directory --owner neuradesk --group neuradesk --mode 700 /data /cache \
    && install --directory --owner neuradesk --group neuradesk --mode 755 /secrets

USER 10001:10001
WORKDIR /home/neuradesk
ENV NEURADESK_DATA_DIR=/data XDG_CACHE_HOME=/cache PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["neuradesk", "serve", "--host", "0.0.0.0"]
