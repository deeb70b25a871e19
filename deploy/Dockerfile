# From the project's root: docker build --file deploy/Dockerfile --tag forewarn .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/forewarn \
    && /opt/forewarn/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home forewarn \
    && install --directory --owner forewarn --group forewarn --mode 0700 /var/lib/forewarn
COPY --from=build /opt/forewarn /opt/forewarn
ENV PATH=/opt/forewarn/bin:$PATH FOREWARN_HOME=/var/lib/forewarn PYTHONUNBUFFERED=1
# A large upload passes through here, and may hold personal data.
ENV TMPDIR=/var/lib/forewarn/tmp
USER forewarn
WORKDIR /home/forewarn
VOLUME /var/lib/forewarn
EXPOSE 8000
CMD ["forewarn", "serve", "--bind", "0.0.0.0:8000"]
