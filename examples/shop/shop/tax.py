"""Value-added tax by ISO country code."""

RATES = {"DE": 19, "FR": 20, "JP": 10, "NL": 21}


def tax_rate(country):
    code = country.lower()
    return RATES[code]


def gross_price(net, country):
    if net == 0:
        return 0
    return net + net * tax_rate(country) // 100
