# The server's configuration. Start it with: handfast serve
# Paths are from this file's folder. ${NAME} in a value is replaced by that environment variable.

# What you offer, on what terms and within what limits. It is reloaded when it changes.
policy: policy.yaml

# To be reached from other machines, put an https proxy in front and give its address as base_url.
listen: 127.0.0.1:8080
# base_url: https://gate.example.com
# trusted_proxies: [127.0.0.1]

# SQLite and the log's checkpoints go in this folder. For several replicas, name a PostgreSQL database instead.
data: handfast-data
# database: ${DATABASE_URL}

# Prometheus metrics, at /metrics on an address of their own.
# metrics: 127.0.0.1:9090

# With no connectors, staff check the facts and carry each action out by hand.
# To connect a back office, describe it here, and name it as an action's executor in the policy.
# facts: shop
# connectors:
#   shop:
#     rest:
#       url: https://shop.example.com/api
#       headers: {Authorization: "Bearer ${SHOP_TOKEN}"}
#       facts:
#         steps:
#           - name: order
#             call: GET /orders/{resource_ref}
#         result:
#           owner: order.customer_id
#           resource_ref: order.id # the shop's own spelling, so that one order is never taken for two
#           refundable_minor: order.paid_minor - order.refunded_minor
#           delivery_address: order.address
#       actions:
#         refund:
#           execute:
#             call: POST /orders/{resource_ref}/refunds
#             body: {amount: proposal.financial.amount_minor, reference: key}
#             state: "'completed'"
#             receipt: response.id

# With no sign-in, staff identify the account holder and record their approval.
# To let them approve online, name your OpenID Connect provider and a sign-in that an agent cannot perform.
# sign_in:
#   issuer: https://id.example.com
#   client_id: handfast
#   client_secret: ${SIGN_IN_SECRET}
#   acr: [phrh] # without it, a sign-in only says who somebody is

# A secret of 32 characters or more lets your own AI agent in. It can offer, and never approves.
# credentials:
#   - {name: my-site, role: company_app, secret: "${APP_SECRET}", origins: [https://www.example.com]}
#   - {name: assistant, role: company_agent, secret: "${ASSISTANT_SECRET}"}
