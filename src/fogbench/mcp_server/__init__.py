"""`fogbench mcp`: outside players' games, served to an MCP client over stdio."""
