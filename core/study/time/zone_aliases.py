"""What people call their time zone, where the zone database has no such name."""

# Zones that many people live in, the likeliest first, with other names for each.
ALIASES = {
    "America/New_York": (
        "EST, EDT, ET, Eastern, NYC, New York City, Boston, Washington, Washington DC, Miami, "
        "Atlanta, Philadelphia, Pittsburgh, Baltimore, Orlando, Charlotte, Cleveland, Florida"
    ),
    "America/Chicago": (
        "CST, CDT, CT, Central, Houston, Dallas, Austin, San Antonio, Minneapolis, New Orleans, "
        "Nashville, St Louis, Kansas City, Milwaukee, Texas"
    ),
    "America/Denver": "MST, MDT, MT, Mountain, Salt Lake City, Albuquerque, Colorado",
    "America/Los_Angeles": (
        "PST, PDT, PT, Pacific, LA, San Francisco, Seattle, San Diego, Portland, Las Vegas, "
        "Sacramento, California"
    ),
    "Europe/London": (
        "BST, UK, United Kingdom, England, Scotland, Wales, Manchester, Birmingham, Edinburgh, "
        "Glasgow, Liverpool, Leeds, Bristol, Cardiff, Oxford"
    ),
    "Europe/Berlin": (
        "CET, CEST, Central European, Germany, Deutschland, Munich, München, Hamburg, Frankfurt, "
        "Cologne, Köln, Stuttgart, Düsseldorf, Leipzig, Dresden, Heidelberg"
    ),
    "Africa/Lagos": "WAT, Abuja, Kano, Ibadan",
    "Europe/Paris": "Lyon, Marseille, Toulouse, Bordeaux, Lille, Nice",
    "Europe/Madrid": (
        "Spain, España, Barcelona, Valencia, Seville, Sevilla, Bilbao, Málaga, Zaragoza, Murcia"
    ),
    "Europe/Athens": "EET, EEST, Eastern European, Thessaloniki",
    "Africa/Johannesburg": "SAST, Cape Town, Durban, Pretoria",
    "Africa/Cairo": "Alexandria, Giza",
    "Europe/Kyiv": "Ukraine, Lviv, Kharkiv, Odesa, Київ, Харьков, Одесса, Львов, Днепр",
    "Europe/Moscow": (
        "MSK, Saint Petersburg, St Petersburg, Kazan, Москва, МСК, Санкт-Петербург, Петербург, "
        "Питер, СПб, Казань, Нижний Новгород, Ростов-на-Дону, Краснодар, Воронеж, Сочи, Ярославль"
    ),
    "Europe/Istanbul": "Türkiye, Ankara, Izmir",
    "Africa/Nairobi": "EAT, Mombasa",
    "Asia/Riyadh": "Jeddah, Mecca",
    "Asia/Tehran": "Isfahan, Mashhad",
    "Asia/Dubai": "UAE, Abu Dhabi",
    "Asia/Karachi": "PKT, Lahore, Islamabad",
    "Asia/Kolkata": (
        "IST, Delhi, New Delhi, Mumbai, Bombay, Bangalore, Bengaluru, Chennai, Hyderabad, Pune, "
        "Ahmedabad, Jaipur"
    ),
    "Asia/Kathmandu": "Pokhara",
    "Asia/Dhaka": "Chittagong",
    "Asia/Jakarta": "WIB, Bandung, Surabaya",
    "Asia/Ho_Chi_Minh": "Ho Chi Minh City, Hanoi",
    "Asia/Shanghai": "China, Beijing, Shenzhen, Guangzhou, Chengdu, Wuhan, 北京, 上海",
    "Asia/Singapore": "SGT",
    "Asia/Manila": "PHT, Cebu, Quezon City",
    "Asia/Tokyo": "JST, Osaka, Kyoto, Yokohama, Nagoya, Sapporo, 東京",
    "Asia/Seoul": "KST, Korea, South Korea, Busan, 서울",
    "Australia/Sydney": "AEST, AEDT, Canberra",
    "Australia/Brisbane": "Gold Coast",
    "Australia/Adelaide": "ACST, ACDT",
    "Pacific/Auckland": "NZST, NZDT, New Zealand, Wellington, Christchurch",
    "America/Sao_Paulo": (
        "BRT, Rio, Rio de Janeiro, Brasília, Horário de Brasília, Belo Horizonte, Curitiba, SP, "
        "RJ, BH, Porto Alegre, Florianópolis, Goiânia, Campinas"
    ),
    "America/Argentina/Buenos_Aires": "Argentina, Rosario",
    "America/Santiago": "Chile, Valparaíso",
    "America/Halifax": "Atlantic",
    "America/Bogota": "Medellín, Cali, Barranquilla",
    "America/Toronto": "Ottawa, Quebec",
    "America/Mexico_City": "CDMX, México DF, Guadalajara, Puebla",
    "America/Phoenix": "Arizona, Tucson",
    "America/Edmonton": "Calgary",
    "America/Anchorage": "AKST, AKDT",
    "Pacific/Honolulu": "HST",
    "Europe/Lisbon": "Portugal, Lisboa, Porto",
    "Europe/Rome": "Roma, Milan, Milano, Naples, Turin, Florence, Bologna",
    "Europe/Warsaw": "Warszawa, Kraków, Wrocław, Gdańsk",
    "Europe/Amsterdam": "Holland, Rotterdam, The Hague, Utrecht",
    "Europe/Zurich": "Geneva, Bern, Basel",
    "Europe/Vienna": "Wien, Graz",
    "Europe/Prague": "Czechia, Praha, Brno",
    "Asia/Jerusalem": "Haifa",
    "Asia/Yekaterinburg": "Челябинск, Уфа, Пермь, Тюмень, Оренбург",
    "Asia/Almaty": "Astana, Астана, Алма-Ата",
    "America/Guayaquil": "Quito",
    "America/Bahia": "Salvador",
    "America/Fortaleza": "Natal, João Pessoa, São Luís, Teresina",
    "Atlantic/Canary": "Tenerife, Las Palmas",
    "UTC": "GMT, Z, Zulu, Universal",
}
