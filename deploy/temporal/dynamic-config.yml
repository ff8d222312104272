# The server needs this file to exist. Handover runs on its defaults.
{}
