"""Ports for the servers that cannot choose their own."""

import socket


def free_port():
    """A port that a server can bind, and that the system gives to nobody else meanwhile.

    A connection is made and closed, which leaves the port in TIME_WAIT for about a minute.
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address):
            server.accept()[0].close()
    return address[1]
