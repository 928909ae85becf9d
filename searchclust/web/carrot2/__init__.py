"""Carrot2's REST protocol, so that its clients work unchanged."""

from searchclust.web.carrot2.models import ServiceError
from searchclust.web.carrot2.service import ENDPOINTS, ROUTES, error_reply

__all__ = ["ENDPOINTS", "ROUTES", "ServiceError", "error_reply"]
