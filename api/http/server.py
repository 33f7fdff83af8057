"""One worker's state, which its requests share."""

import asyncio
from collections import deque
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection

from api.application.service import Service
from api.http.executor import LoopExecutor
from api.http.followers import Followers
from api.http.rate_limit import RateLimit
from api.http.view_cache import ViewCache
from api.settings import Settings
from ledger.store.tokens import hash_of

_READS_OF_ONE_CAMPAIGN = 8  # of FastAPI's 40 threads


class Server:
    """A campaign's requests queue here, in order and without a thread each, so a slow campaign holds up no other."""

    def __init__(self, service: Service, settings: Settings) -> None:
        self.service, self.settings = service, settings
        self.admin_hash = hash_of(settings.admin_token) if settings.admin_token else None
        self.rate_limit, self.followers, self.views = RateLimit(settings.rate_limit), Followers(), ViewCache()
        self.readers, self.writers = LoopExecutor(service, "authenticating"), LoopExecutor(service, "writing")
        self.read_limit, self.turn_to_write = _Limits(_READS_OF_ONE_CAMPAIGN).of, _Limits(1).of


class _Limits:
    """A semaphore for each campaign that is in use."""

    def __init__(self, most: int) -> None:
        self._most, self._limits = most, WeakValueDictionary[str, asyncio.Semaphore]()
        self._newest = deque[asyncio.Semaphore](maxlen=32)  # or nearly every request would make one anew

    def of(self, campaign_id: str) -> asyncio.Semaphore:
        if (limit := self._limits.get(campaign_id)) is None:
            limit = self._limits[campaign_id] = asyncio.Semaphore(self._most)
            self._newest.append(limit)
        return limit


def server_of(request: HTTPConnection) -> Server:
    server: Server = request.scope["app"].state["server"]
    return server
