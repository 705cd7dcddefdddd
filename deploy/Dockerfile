# Three images: `office` runs any service, `runner` adds the agents' command-line tools, and `proxy` fronts the brokers.

ARG PYTHON_IMAGE=python:3.13.11-slim
ARG NODE_IMAGE=node:24.13.0-slim


FROM ${NODE_IMAGE} AS web
WORKDIR /web
COPY services/wuphf_broker/web/package*.json services/wuphf_broker/web/.npmrc ./
RUN npm ci --no-audit --no-fund
COPY services/wuphf_broker/web ./
RUN npm run build


FROM ${NODE_IMAGE} AS runtimes
WORKDIR /runtimes
COPY deploy/runtimes.txt ./
# The packages only deliver native programs, so the final image needs no Node.
RUN npm install --prefix . --no-audit --no-fund $(cat runtimes.txt) \
    && mkdir /programs \
    && cp --dereference node_modules/.bin/claude node_modules/.bin/opencode \
        node_modules/@openai/codex-linux-*/vendor/*/bin/codex /programs


FROM ${PYTHON_IMAGE} AS package
RUN python -m venv /opt/wuphf
WORKDIR /source
# The dependencies come first, so that a change to the code does not install them again.
COPY pyproject.toml deploy/constraints.txt ./
RUN python -c "import tomllib; print(*tomllib.load(open('pyproject.toml', 'rb'))['project']['dependencies'], sep='\n')" \
        > requirements.txt \
    && /opt/wuphf/bin/pip install --no-cache-dir --constraint constraints.txt --requirement requirements.txt
COPY . .
COPY --from=web /web/dist services/wuphf_broker/web/dist
RUN HATCH_BUILD_NO_HOOKS=true /opt/wuphf/bin/pip install --no-cache-dir --no-deps .


FROM ${PYTHON_IMAGE} AS office
RUN apt-get update \
    && apt-get install --yes --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 1000 --create-home wuphf \
    && install -d -o wuphf -g wuphf -m 700 /office /office/run /office/run/settings /nats /worktrees
COPY --from=package /opt/wuphf /opt/wuphf
ENV PATH=/opt/wuphf/bin:$PATH PYTHONUNBUFFERED=1 WUPHF_HOME=/office
USER wuphf
WORKDIR /home/wuphf


FROM ${PYTHON_IMAGE} AS proxy
RUN apt-get update \
    && apt-get install --yes --no-install-recommends haproxy \
    && rm -rf /var/lib/apt/lists/*
COPY deploy/haproxy.cfg /etc/haproxy/haproxy.cfg
USER haproxy
CMD ["/usr/sbin/haproxy", "-db", "-f", "/etc/haproxy/haproxy.cfg"]


FROM office AS runner
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/*
COPY --from=runtimes /programs /usr/local/bin
USER wuphf
