# A board of its own in a container. In a clone, with the package from `npm ci && npm pack`:
#   docker build --file templates/deploy/Dockerfile --tag agentbridge .
#   docker run --init --env AGENTBRIDGE_TOKEN --publish 127.0.0.1:8787:8787 --volume agentbridge:/home/node agentbridge
# It launches only the agents that you add to the image. Others join over /mcp or /api.
FROM node:22-bookworm
COPY agentbridge-*.tgz /tmp/
RUN npm install --global /tmp/agentbridge-*.tgz && rm /tmp/agentbridge-*.tgz
USER node
WORKDIR /home/node
EXPOSE 8787
HEALTHCHECK CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8787/health"]
CMD ["agentbridge", "serve", "--host", "0.0.0.0"]
