Farm:
  title: '&aFärm'
  pages:
    Page0:
      items:
        '0':
          id: GLASS_PANE
          shop-name: ' '
        '1':
          type: SHOP
          id: WHEAT
          buy-price: 1.5
          sell-price: false
          quantity: 16
        '2':
          type: SHOP
          id: BREAD
          buy-price: false
          sell-price: 5
Mine:
  title: Mine
  pages:
    Page0:
      items:
        '0':
          type: SHOP
          id: IRON_INGOT
          buy-price: 12
          sell-price: 8.25
