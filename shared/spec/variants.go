package spec

import "slices"

// editions are the words that makers add to a name to sell another product under it.
func editions() []rule {
	return slices.Concat(
		on(`ultra (slim|thin|compact|fast|light|lightweight|portable|wide|quiet|soft|clear), hdr 10 plus, hdr plus, super (fast|speed|retina|amoled|uhd),
			mini (led|jack|tower), air flow, super efficient, tv plus, ultra efficient, limited warranty, #3-400 disc, da lite, #12-60 v max, plug and play, max #1-9999 (w|rpm)`),
		named(Edition, `pro=professional, max, plus, ultra, mini, lite, air, se, fe=fan edition, creator, xl, xxl, xs, xr, super, slim, evo, neo, elite,
			deluxe=dlx, premium, premier, ultimate, signature, limited, special, collectors=collector, anniversary, essential=essentials,
			advanced, extreme, turbo, nano, oled, kids=kid=junior=jr, cellular=+ cellular, digital edition, disc=disc edition, for mac, remastered, goty=game of the year,
			anc=with anc=with active noise (cancellation|cancelling|canceling), heatsink=with heatsink=heat sink=with heat sink, rgb, argb`),
		named(option("card format"), "microsd=microsdxc=microsdhc=micro sd=micro sdxc=micro sdhc, sd=sdxc=sdhc"),
		named(option("hinge"), "left hand=left handed=left hinge, right hand=right handed=right hinge"),
		named(detail("medium"), "blu ray=bluray, dvd, vinyl"),
		named(option("binding"), "hardcover=hardback, paperback=softcover, audiobook, ebook"),
		named(Console, `ps 3=playstation 3, ps 4=playstation 4, ps 5=playstation 5, xbox one, xbox 360,
			xbox series x, xbox series s`),
	)
}

func colours() []rule {
	return slices.Concat(
		on("black and decker, black decker, red bull, black friday, white goods, green tea, red eye"),
		named(Colour, `black=matte black=matt black=blk=schwarz=noir=negro=nero=zwart=svart=czarny=preto=sort, white=wit=wht=weiss=blanc=blanco=bianco=hvid=hvit=branco,
			red=rot=rouge=rojo=rosso=rood, blue=blu=blauw=blau=bleu=azul, green=grun=gruen=vert=verde=groen, yellow=gelb=jaune=amarillo=giallo,
			grey=gray=grau=gris=grigio=grijs=space grey=space gray, silver=silber=argent=plata=argento=zilver, gold=golden=oro, rose gold=rosegold,
			pink=rosa, purple=lila, violet, orange=naranja, brown=braun=marron, beige, cream=creme, ivory, tan, khaki, navy=navy blue, teal, turquoise,
			cyan, magenta, burgundy, maroon, coral, lavender, lilac, mint=mint green, olive=olive green, sage, rose, bronze, copper, champagne,
			graphite, charcoal, anthracite, gunmetal, slate, titanium, platinum, midnight, starlight, obsidian, porcelain, hazel, onyx, natural titanium,
			desert titanium, ultramarine, plum, fuchsia, indigo, aqua, sand, transparent, camo=camouflage, tricolor=tri (color|colour), multicolor=multicolour,
			light blue, dark blue, sky blue, royal blue, light grey=light gray, dark grey=dark gray, light green, dark green, hot pink, light pink,
			off white, jet black, photo black, light cyan, light magenta`),
		named(material, `stainless steel=stainless=inox=edelstahl=s steel=st steel, aluminium=aluminum, leather, silicone, cotton, wool, oak,
			walnut, pine, bamboo, cast iron, ceramic, nylon`),
	)
}

// extras tell a product from what is sold for it, or with it.
func extras() []rule {
	return slices.Concat(
		on(`with (charging|magsafe) case, with magsafe charging case, (aluminium|aluminum|titanium|steel) case, (dual|tri|quad) band, free stand, (top|bottom) mount,
			(weather|narrow|wide) band, (e|ef|z|x|f|thirds) mount, cable (ready|management), battery (life|powered), # (hour|hours|hr|h|day) battery, all day battery, with remote control, voice remote, stand (gefrierschrank|kuhlschrank|geschirrspuler), memory kit, channel kit`),
		named(Accessory, `case=cases=cover=covers=sleeve=pouch=bag=holster=folio=shell=hulle=tasche=funda=coque=etui, skin=decal=sticker,
			protector=protectors=tempered glass=protective film, charger=chargers=dock=docking=cradle=charging stand=charging station,
			cable=cables=cord=lead=kabel, adapter=adaptor, strap=straps=band=bands=wristband, mount=bracket=holder=stand=mounting, battery=batteries=akku,
			ear pads=earpads=ear cushions=ear tips=eartips=cushions, filter=filters, lid=lids, hood, grip, remote=remote control, controller=gamepad, stylus,
			brush head=brush heads=toothbrush heads, attachment, light kit=lighting kit, replacement=spare, refill=refills, accessory=accessories,
			liner=liners, left earbud=right earbud, drum unit, propellers, tripod, sling, knob, hose, nozzle, descaler, box only=empty box, gift card, protection plan=extended warranty`),
		named(Bundle, "bundle=+=bundled=value pack=starter kit=starter pack=starter set=accessory kit=gift set=creator kit"),
	)
}

// conditions never tell products apart: a used phone is the same phone.
func conditions() []rule {
	return named(Condition, `used=pre owned=preowned=second hand=gebraucht=like new=open box=grade a=grade b=grade c=b stock,
		refurbished=refurb=renewed=reconditioned=remanufactured=recertified=certified refurbished=renewed premium`)
}

// sorts say what a thing is. A shop may leave that out, but a Magic Mouse is no Magic Keyboard.
func sorts() []rule {
	return named(Type, `phone=smartphone=cellphone=handy, tablet, laptop=notebook=gaming laptop, monitor=gaming monitor,
		keyboard=gaming keyboard, mouse=gaming mouse, router, printer, scanner, webcam, ereader=e reader, console=gaming console=handheld console, game=video game=board game, watch=smartwatch=uhr=armbanduhr=reloj=montre=orologio=horloge=zegarek,
		headphones=headphone=headset=gaming headset, earbuds=earphones=earbud=in ear (headphones|headphone|headset)=(earbud|earbuds) headphones, speaker=speakers, soundbar=sound bar, tv=television=hdtv=fernseher, receiver,
		camera=camcorder=action camera=instant camera=compact camera, lens, fridge=refrigerator=kuhlschrank, freezer, washer=washing machine=waschmaschine, dishwasher=geschirrspuler, microwave=mikrowelle,
		vacuum=stick vacuum=robot vacuum, air purifier, air conditioner, blender, mixer=stand mixer, kettle, toaster, fryer=airfryer=air fryer,
		cooker=pressure cooker=multi cooker=multicooker, water bottle, tumbler=travel mug, mattress, toothbrush, shaver=razor, hair dryer,
		drill=drill driver, coffee machine=coffee maker=espresso machine, drone, tyre=tire, sunglasses, projector, dryer=tumble dryer, grill, lamp, chair, helmet, ink, toner, shoes=schuhe=chaussures=zapatillas=scarpe=schoenen=buty=shoe=sneaker=sneakers=trainers, jeans, backpack`)
}
