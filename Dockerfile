FROM python:3.13-slim
COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home ranktop
USER ranktop
ENV TERM=xterm-256color
ENTRYPOINT ["ranktop"]
