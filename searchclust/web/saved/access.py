"""Who may edit: whoever holds the secret that `serve --edit` printed."""

import hmac
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response


@dataclass(frozen=True)
class EditAccess:
    """A program sends the secret as a bearer token. A browser trades it for a cookie.

    Browsers also send a cookie with requests that other sites cause, so each form carries a token
    that only this site's pages know. With no `secret`, nobody edits.
    """

    secret: str | None

    @staticmethod
    def of(request: Request) -> "EditAccess":
        access: EditAccess = request.app.state.edit_access
        return access

    def is_editor(self, request: Request) -> bool:
        """Whether the request may see what is not published."""
        cookie = request.cookies.get(self._cookie_name, "")
        return self._has_bearer(request) or self._is(cookie, self._derived("cookie"))

    def form_token(self, request: Request) -> str | None:
        """For an editor's forms. Anyone else gets None."""
        return self._derived("form") if self.is_editor(request) else None

    def admit(self, given: str, request: Request, response: Response) -> None:
        """Makes the browser that follows the secret link an editor's."""
        self._require(self._is(given, self.secret or ""))
        response.set_cookie(
            self._cookie_name,
            self._derived("cookie"),
            path=f"{request.app.state.root}/",
            secure=request.url.scheme == "https",
            httponly=True,
        )

    def require_editor(self, request: Request) -> None:
        self._require(self.is_editor(request))

    def require_program(self, request: Request) -> None:
        """No browser adds this header unasked, so it needs no token beside it."""
        self._require(self._has_bearer(request) and not _is_cross_site(request))

    def require_own_form(self, request: Request, token: str) -> None:
        if _is_cross_site(request) or not self._is(token, self._derived("form")):
            raise HTTPException(403, "This edit did not come from this site's own page.")

    @property
    def _cookie_name(self) -> str:
        """Servers on one host share their cookies, whatever their ports."""
        return f"searchclust-editor-{self._derived('name')[:8]}"

    def _derived(self, purpose: str) -> str:
        return hmac.new((self.secret or "").encode(), purpose.encode(), "sha256").hexdigest()

    def _is(self, given: str, wanted: str) -> bool:
        same = hmac.compare_digest(given.encode(errors="replace"), wanted.encode())
        return bool(self.secret) and same

    def _has_bearer(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self._is(token.strip(), self.secret or "")

    def _require(self, is_allowed: bool) -> None:
        if not self.secret:
            raise HTTPException(403, "This server only reads. To edit, start it with --edit.")
        if not is_allowed:
            raise HTTPException(403, "Editing needs the secret link that the server printed.")


def _is_cross_site(request: Request) -> bool:
    """Browsers send Sec-Fetch-Site only over HTTPS and to localhost, and otherwise just Origin."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    hosts = request.headers.get("host"), request.headers.get("x-forwarded-host")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] not in hosts
