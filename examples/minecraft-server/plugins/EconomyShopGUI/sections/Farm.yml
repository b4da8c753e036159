enable: true
slot: 10
