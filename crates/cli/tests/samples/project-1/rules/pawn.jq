module {name: "Pawn shop", files: {offers: "pawn.json"}};
$offers[].data | to_entries[]
| {item: .key, shop: "pawn", currency: "gold", sell: (.value * setting("pawn_share"; 9))}
