pages:
  page1:
    items:
      wheat:
        material: WHEAT
        buy: 2
        sell: 0.5
      berries:
        material: SWEET_BERRIES
        buy: 3
        sell: 0.75
      apple:
        material: APPLE
        buy: 5
        sell: 1.25
      cookie:
        material: COOKIE
        buy: 4
        sell: 1 # a quarter of the buying price, like the rest
