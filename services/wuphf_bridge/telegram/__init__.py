"""Telegram's groups and private chats, through a bot."""

from wuphf_bridge.telegram.transport import Telegram

TRANSPORT = Telegram
