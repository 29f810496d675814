"""`slapref desk` in a process of its own, driven as its page drives it."""

import httpx

from browsing import Running


class RunningDesk(Running):
    def __init__(self, *arguments, port=0):
        super().__init__("desk", *arguments, port=port)
        self.web = httpx.Client(
            base_url=self.address, headers={"Origin": self.address}, timeout=60, trust_env=False
        )
        self.web.post("/pair", content=self.pin).raise_for_status()

    def do(self, what, **fields):
        answer = self.web.post("/api/do", json={"do": what, **fields})
        assert answer.is_success, answer.text

    def get(self, what):
        return self.web.get(f"/api/{what}").raise_for_status().json()

    def kill(self):
        self.process.kill()
        self.process.wait()
