# docs/container.md explains these. COURSE is the course folder on this computer.
#   docker compose run --rm course grade warmup download.zip
#   docker compose run --rm --service-ports lab mark warmup
services:
  course: &course
    build: .
    init: true
    network_mode: none
    volumes:
      - type: bind
        source: ${COURSE:-./course}
        target: /private/course
  lab:
    <<: *course
    command: lab
    network_mode: bridge
    ports:
      - 127.0.0.1:8888:8888
