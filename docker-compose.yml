# docker compose up -d              Redis and the simulator
# docker compose run --rm dashboard
# docker compose up -d web          the spectators' page, at http://localhost:8000
#
# docker compose up -d cluster-simulator       the same on a throwaway cluster of three masters
# docker compose run --rm cluster-dashboard

x-ranktop: &ranktop
  build: .
  environment:
    REDIS_URL: redis://redis:6379
    COLORTERM: truecolor
  depends_on:
    redis:
      condition: service_healthy

x-redis: &redis
  image: redis:8.2.3-alpine
  healthcheck:
    test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
    interval: 2s
    timeout: 2s
    retries: 30

x-node: &node
  <<: *redis
  command: redis-server --cluster-enabled yes --save "" --lazyfree-lazy-expire yes
  tmpfs: /data
  profiles: [cluster, cluster-dashboard]

x-on-cluster: &on-cluster
  build: .
  environment:
    REDIS_URL: redis://node1:6379
    COLORTERM: truecolor
  depends_on:
    cluster-setup:
      condition: service_completed_successfully

services:
  redis:
    <<: *redis
    command: redis-server --appendonly yes --appendfsync always --lazyfree-lazy-expire yes
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - boards:/data

  simulator:
    <<: *ranktop
    command: simulate demo

  dashboard:
    <<: *ranktop
    command: watch demo
    profiles: [dashboard]
    stdin_open: true
    tty: true

  web:
    <<: *ranktop
    command: web demo --bind 0.0.0.0
    profiles: [web]
    environment:
      REDIS_URL: redis://redis:6379
      RANKTOP_TOKEN: ${RANKTOP_TOKEN:-}
    depends_on:
      redis: {condition: service_healthy}
      simulator: {condition: service_started}
    ports:
      - 127.0.0.1:8000:8000

  node1: *node
  node2: *node
  node3: *node

  cluster-setup:
    image: redis:8.2.3-alpine
    command:
      - sh
      - -c
      - >-
        redis-cli -h node1 cluster info | grep -q cluster_state:ok ||
        redis-cli --cluster create node1:6379 node2:6379 node3:6379 --cluster-yes
    profiles: [cluster, cluster-dashboard]
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}
      node3: {condition: service_healthy}

  cluster-simulator:
    <<: *on-cluster
    command: simulate demo
    profiles: [cluster]

  cluster-dashboard:
    <<: *on-cluster
    command: watch demo
    profiles: [cluster-dashboard]
    stdin_open: true
    tty: true

volumes:
  boards:
