"""One worker's state, which its requests share."""

import asyncio
from collections import deque
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection

from api.application.service import Service
from api.http.followers import Followers
from api.http.rate_limit import RateLimit
from api.http.threads import Threads
from api.http.view_cache import ViewCache
from api.settings import Settings
from ledger.store.tokens import hash_of

_THREADS = 32
_READS_OF_ONE_CAMPAIGN = 8  # of FastAPI's 40 threads


class Server:
    """A campaign's requests queue here, in order and without a thread each, so a slow campaign holds up no other."""

    def __init__(self, service: Service, settings: Settings) -> None:
        self.service, self.settings = service, settings
        self.admin_hash = hash_of(settings.admin_token) if settings.admin_token else None
        self.rate_limit, self.followers, self.views = RateLimit(settings.rate_limit), Followers(), ViewCache()
        self.readers, self.writers = Threads("authenticating", _THREADS), Threads("writing", _THREADS)
        self._read_limits: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._newest_limits = deque[asyncio.Semaphore](maxlen=32)  # or nearly every read would make one anew

    def read_limit(self, campaign_id: str) -> asyncio.Semaphore:
        if (limit := self._read_limits.get(campaign_id)) is None:
            limit = self._read_limits[campaign_id] = asyncio.Semaphore(_READS_OF_ONE_CAMPAIGN)
            self._newest_limits.append(limit)
        return limit


def server_of(request: HTTPConnection) -> Server:
    server: Server = request.scope["app"].state["server"]
    return server
