"""The block model, which tells a page's content from its menus, notices and comments."""
