# Prices à la carte — what /sell pays.
worth:
  wheat: 2
  bread: 6.50   # three wheat
  ironingot: '10.0'
  oldrelic: 7
  cake: -1
