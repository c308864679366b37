/* Java's names for the zones that the C library shows only by a number, such as +08 for SGT. */
#include "base.h"

#include <limits.h>
#include <unistd.h>

/*
 * Each entry is "NAME,SUMMER_NAME: ZONE...;". They are the zones for which Date.toString() of
 * OpenJDK 17 prints another abbreviation than the tz database has.
 */
static const char java_names[] =
    ";"
    " ACT: America/Eirunepe America/Porto_Acre America/Rio_Branco Brazil/Acre; ACWST:"
    " Australia/Eucla; AFT: Asia/Kabul; ALMT: Asia/Almaty; AMT: America/Boa_Vista"
    " America/Campo_Grande America/Cuiaba America/Manaus America/Porto_Velho Asia/Yerevan"
    " Brazil/West; ANAT: Asia/Anadyr; AQTT: Asia/Aqtau Asia/Aqtobe; ART:"
    " America/Argentina/Buenos_Aires America/Argentina/Catamarca"
    " America/Argentina/ComodRivadavia America/Argentina/Cordoba America/Argentina/Jujuy"
    " America/Argentina/La_Rioja America/Argentina/Mendoza America/Argentina/Rio_Gallegos"
    " America/Argentina/Salta America/Argentina/San_Juan America/Argentina/San_Luis"
    " America/Argentina/Tucuman America/Argentina/Ushuaia America/Buenos_Aires America/Catamarca"
    " America/Cordoba America/Jujuy America/Mendoza America/Rosario; AST: Asia/Aden Asia/Baghdad"
    " Asia/Bahrain Asia/Kuwait Asia/Qatar Asia/Riyadh; AWST: Antarctica/Casey; AZOT,AZOST:"
    " Atlantic/Azores; AZT: Asia/Baku; BDT: Asia/Dacca Asia/Dhaka; BNT: Asia/Brunei; BOT:"
    " America/La_Paz; BRT: America/Araguaina America/Bahia America/Belem America/Fortaleza"
    " America/Maceio America/Recife America/Santarem America/Sao_Paulo Brazil/East; BST:"
    " Pacific/Bougainville; BTT: Asia/Thimbu Asia/Thimphu; CCT: Indian/Cocos; CHAST,CHADT:"
    " NZ-CHAT Pacific/Chatham; CHOT: Asia/Choibalsan; CHUT: Pacific/Chuuk Pacific/Truk"
    " Pacific/Yap; CKT: Pacific/Rarotonga; CLT: Antarctica/Palmer; CLT,CLST: America/Santiago"
    " Chile/Continental; COT: America/Bogota; CVT: Atlantic/Cape_Verde; CXT: Indian/Christmas;"
    " DAVT: Antarctica/Davis; DDUT: Antarctica/DumontDUrville; EAST,EASST: Chile/EasterIsland"
    " Pacific/Easter; ECT: America/Guayaquil; EET: Asia/Amman Asia/Damascus; EGT,EGST:"
    " America/Scoresbysund; FJT: Pacific/Fiji; FKT: Atlantic/Stanley; FNT: America/Noronha"
    " Brazil/DeNoronha; GALT: Pacific/Galapagos; GAMT: Pacific/Gambier; GET: Asia/Tbilisi; GFT:"
    " America/Cayenne; GILT: Pacific/Tarawa; GST: Asia/Dubai Asia/Muscat Atlantic/South_Georgia;"
    " GYT: America/Guyana; HAST: Pacific/Johnston; HAST,HADT: America/Adak America/Atka"
    " US/Aleutian; HOVT: Asia/Hovd; ICT: Asia/Bangkok Asia/Ho_Chi_Minh Asia/Phnom_Penh"
    " Asia/Saigon Asia/Vientiane; IOT: Indian/Chagos; IRKT: Asia/Irkutsk; IRST: Asia/Tehran"
    " Iran; IST: Asia/Colombo; KGT: Asia/Bishkek; KOST: Pacific/Kosrae; KRAT: Asia/Krasnoyarsk"
    " Asia/Novokuznetsk; LHST,LHDT: Australia/LHI Australia/Lord_Howe; LINT: Pacific/Kiritimati;"
    " MAGT: Asia/Magadan; MART: Pacific/Marquesas; MAWT: Antarctica/Mawson; MHT: Kwajalein"
    " Pacific/Kwajalein Pacific/Majuro; MMT: Asia/Rangoon Asia/Yangon; MSK: Europe/Minsk; MUT:"
    " Indian/Mauritius; MVT: Indian/Maldives; MYT: Asia/Kuala_Lumpur Asia/Kuching; NCT:"
    " Pacific/Noumea; NFT,NFST: Pacific/Norfolk; NOVT: Asia/Novosibirsk; NPT: Asia/Kathmandu"
    " Asia/Katmandu; NRT: Pacific/Nauru; NUT: Pacific/Niue; OMST: Asia/Omsk; ORAT: Asia/Oral;"
    " PET: America/Lima; PETT: Asia/Kamchatka; PGT: Pacific/Port_Moresby; PHOT:"
    " Pacific/Enderbury; PMST,PMDT: America/Miquelon; PONT: Pacific/Pohnpei Pacific/Ponape; PST:"
    " Pacific/Pitcairn; PWT: Pacific/Palau; PYT,PYST: America/Asuncion; QOST: Asia/Qostanay;"
    " QYZT: Asia/Qyzylorda; RET: Indian/Reunion; ROTT: Antarctica/Rothera; SAKT: Asia/Sakhalin;"
    " SAMT: Europe/Samara; SBT: Pacific/Guadalcanal; SCT: Indian/Mahe; SGT: Asia/Singapore"
    " Singapore; SRET: Asia/Srednekolymsk; SRT: America/Paramaribo; SYOT: Antarctica/Syowa;"
    " TAHT: Pacific/Tahiti; TFT: Indian/Kerguelen; TJT: Asia/Dushanbe; TKT: Pacific/Fakaofo;"
    " TLT: Asia/Dili; TMT: Asia/Ashgabat Asia/Ashkhabad; TOT: Pacific/Tongatapu; TRT:"
    " Asia/Istanbul Europe/Istanbul Turkey; TVT: Pacific/Funafuti; ULAT: Asia/Ulaanbaatar"
    " Asia/Ulan_Bator; UYT: America/Montevideo; UZT: Asia/Samarkand Asia/Tashkent; VET:"
    " America/Caracas; VLAT: Asia/Ust-Nera Asia/Vladivostok; VOST: Antarctica/Vostok; VUT:"
    " Pacific/Efate; WAKT: Pacific/Wake; WAT: Africa/Windhoek; WEST: Africa/Casablanca"
    " Africa/El_Aaiun; WFT: Pacific/Wallis; WGT,WGST: America/Godthab America/Nuuk; WSST:"
    " Pacific/Apia; XJT: Asia/Kashgar Asia/Urumqi; YAKT: Asia/Chita Asia/Khandyga Asia/Yakutsk;"
    " YEKT: Asia/Yekaterinburg;";

/* As in Asia/Singapore, from TZ or from the link that /etc/localtime is. In scratch. */
static const char *local_zone(void)
{
    char link[PATH_MAX];
    const char *variable = getenv("TZ");
    const char *zone = variable != NULL ? variable + (*variable == ':') : "/etc/localtime";
    ssize_t length = text_same(zone, "/etc/localtime") ? readlink(zone, link, sizeof link) : -1;
    if (length > 0)
        zone = scratch_copy(link, (size_t)length);
    const char *folder = strstr(zone, "zoneinfo/");
    if (folder != NULL)
        zone = folder + strlen("zoneinfo/");
    return text_starts(zone, "posix/") ? zone + strlen("posix/") : zone;
}

const char *java_zone_name(bool in_summer)
{
    const char *zone = local_zone();
    const char *found = strstr(java_names, scratch_format(" %s ", zone));
    if (found == NULL)
        found = strstr(java_names, scratch_format(" %s;", zone));
    if (found == NULL)
        return "";
    const char *name = (const char *)memrchr(java_names, ';', (size_t)(found - java_names)) + 2;
    size_t length = strcspn(name, ",:");
    if (in_summer && name[length] == ',')
        name += length + 1;
    return scratch_copy(name, strcspn(name, ",:"));
}
