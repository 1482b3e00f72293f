from tokenizer.app import shell

shell.main()
