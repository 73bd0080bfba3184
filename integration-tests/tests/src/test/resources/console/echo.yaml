name: PublicEcho
description: <img src=x onerror="document.title='taken'">
input:
  type: object
  properties:
    text: {type: string, default: plain}
    id: {type: integer, default: 1}
nodes:
  rows:
    type: JQ
    jq: '$QDAG_INPUT | [{text, id, (.text): 1}, {text: "before", id: (.id - 1)}]'
target: rows
