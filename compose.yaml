services:
  framekiln:
    build: .
    image: framekiln
    ports:
      - "127.0.0.1:8080:8080"
    environment:
      FRAMEKILN_MAX_MEMORY: 2GiB
    # Room for the program and its sockets, beside the memory of its jobs.
    mem_limit: 2304m
    # The drain ends at 25 s.
    stop_grace_period: 30s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
