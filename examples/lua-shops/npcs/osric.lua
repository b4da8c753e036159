local npc = { name = "Osric", position = { x = 90, y = 7 } }

npc.shop = {
  { itemName = "ruby", sell = 250 },
  {
    itemName = "lamp oil",
    sell = 25, -- he has many lamps
  },
}
