# The grader, for a Mac or Windows laptop. docs/container.md says how to use it.
ARG BASE=debian:bookworm-slim
FROM ${BASE}

RUN apt-get update -qq \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
      ca-certificates libseccomp2 python3-venv >/dev/null \
 && rm -rf /var/lib/apt/lists/* \
 && /usr/bin/python3 -m venv /opt/venv
ENV PATH=/opt/venv/bin:/usr/sbin:/usr/bin:/sbin:/bin

# Student code may run as another user. /private keeps it from the course, whatever the modes
# of the shared folder are.
RUN mkdir -m 700 /private && mkdir /private/course /private/home
COPY requirements.txt pyproject.toml README.md LICENSE nbgrader_config.py nbgrader_config.json /private/project/
COPY decision_tree /private/project/decision_tree
COPY release /private/project/release
COPY source /private/project/source
COPY jupyter /private/project/jupyter
RUN pip install --quiet --no-cache-dir "$(grep '^uv==' /private/project/requirements.txt)" \
 && uv pip install --quiet --no-cache --compile-bytecode --python /opt/venv/bin/python \
      --constraints /private/project/requirements.txt /private/project \
 && rm -rf /private/project \
 && chmod 700 /opt/venv/lib/python3*/site-packages/decision_tree

# It listens on the container's own address, which compose.yaml publishes on loopback only.
COPY container/jupyter_server_config.json /etc/jupyter/
COPY container/entry.sh /entry.sh
WORKDIR /private/course
ENTRYPOINT ["bash", "/entry.sh"]
CMD ["--help"]
