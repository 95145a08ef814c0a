# Elasticsearch and Kibana for one machine. Copy .env.example to .env and fill it in, then:
#   docker compose up --wait
name: byname

services:
  elasticsearch:
    image: docker.elastic.co/elasticsearch/elasticsearch:${ELASTIC_VERSION:-9.5.7}
    restart: unless-stopped
    ports:
      - 127.0.0.1:${ELASTIC_PORT:-9200}:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    environment:
      ELASTIC_PASSWORD: ${BYNAME_PASSWORD:?Set it in .env, as .env.example shows}
      ES_JAVA_OPTS: -Xms${BYNAME_HEAP:-2g} -Xmx${BYNAME_HEAP:-2g}
      discovery.type: single-node
      xpack.license.self_generated.type: basic
      xpack.security.enabled: "true"
      # The ports are on loopback only. Turn TLS on before opening them to a network.
      xpack.security.http.ssl.enabled: "false"
      # The default marks are shares of the disk, and would lock a laptop that has 50 GB left.
      cluster.routing.allocation.disk.watermark.low: 1gb
      cluster.routing.allocation.disk.watermark.high: 500mb
      cluster.routing.allocation.disk.watermark.flood_stage: 200mb
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsS -o /dev/null -u "elastic:$$ELASTIC_PASSWORD" "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=3s"
      interval: 5s
      timeout: 10s
      retries: 60

  # Kibana may not log in as `elastic`, and its own user has no password until one is set.
  kibana-user:
    image: docker.elastic.co/elasticsearch/elasticsearch:${ELASTIC_VERSION:-9.5.7}
    restart: "no"
    depends_on:
      elasticsearch:
        condition: service_healthy
    environment:
      ELASTIC_PASSWORD: ${BYNAME_PASSWORD:?Set it in .env, as .env.example shows}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?Set it in .env, as .env.example shows}
    entrypoint: [bash, -c]
    command:
      - >-
        curl -fsS --retry 10 -u "elastic:$$ELASTIC_PASSWORD" -H "Content-Type: application/json"
        -d "{\"password\": \"$$KIBANA_PASSWORD\"}"
        http://elasticsearch:9200/_security/user/kibana_system/_password

  kibana:
    image: docker.elastic.co/kibana/kibana:${ELASTIC_VERSION:-9.5.7}
    restart: unless-stopped
    depends_on:
      kibana-user:
        condition: service_completed_successfully
    ports:
      - 127.0.0.1:${KIBANA_PORT:-5601}:5601
    volumes:
      - kibana:/usr/share/kibana/data
    environment:
      ELASTICSEARCH_HOSTS: http://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD:?Set it in .env, as .env.example shows}
      XPACK_ENCRYPTEDSAVEDOBJECTS_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?Set it in .env, as .env.example shows}
    healthcheck:
      test: [CMD-SHELL, "curl -fsS -o /dev/null http://localhost:5601/api/status"]
      interval: 5s
      timeout: 10s
      retries: 60

volumes:
  elasticsearch:
  kibana:
