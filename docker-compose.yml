# docker compose up -d              Redis and the simulator
# docker compose run --rm dashboard

x-ranktop: &ranktop
  build: .
  environment:
    REDIS_URL: redis://redis:6379
    COLORTERM: truecolor
  depends_on:
    redis:
      condition: service_healthy

services:
  redis:
    image: redis:8.2.3-alpine
    command: redis-server --appendonly yes --appendfsync always --lazyfree-lazy-expire yes
    ports:
      - 127.0.0.1:6379:6379
    volumes:
      - boards:/data
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 2s
      timeout: 2s
      retries: 30

  simulator:
    <<: *ranktop
    command: simulate demo

  dashboard:
    <<: *ranktop
    command: watch demo
    profiles: [dashboard]
    stdin_open: true
    tty: true

volumes:
  boards:
