# Latchkey behind Caddy, which gets the certificate. Put LOGIN_HOST=login.example.com in a file .env beside this one.
name: latchkey

services:
  latchkey:
    image: latchkey
    restart: unless-stopped
    stop_grace_period: 1m
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      LATCHKEY_RP_ID: ${LOGIN_HOST:?Set LOGIN_HOST in .env}
      LATCHKEY_TRUSTED_PROXIES: 172.31.250.2
    volumes: ["latchkey:/data"]

  caddy:
    image: docker.io/library/caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      LOGIN_HOST: ${LOGIN_HOST}
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    networks:
      default:
        ipv4_address: 172.31.250.2

networks:
  default:
    ipam:
      # Caddy's address lies outside the range that other containers are given.
      config: [{ subnet: 172.31.250.0/24, ip_range: 172.31.250.128/25, gateway: 172.31.250.1 }]

volumes:
  latchkey:
  caddy:
