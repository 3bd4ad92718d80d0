# docs/settings.md describes every key. A key that is left out has its default.
app:
  source:
    max-failures: 15
    max-backoff-hours: 24
    max-article-age-days: 7

    # Seconds that a host is left alone after each poll, by the type of the source polled.
    poll-delay-seconds:
      rss: 0
      website: 2

    # These come before the type's delay. "*.example.com" makes one host of a whole domain.
    host-overrides:
      nitter.net:
        poll-delay-seconds: 3

  fetch:
    # A URL or mail address for the User-Agent, so that publishers can reach you.
    contact: null
